package dev.assay.store;

import dev.assay.workflow.blob.BlobRef;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Optional;

/** A store in front of another, to which it leaves all that it does not override. */
abstract class ForwardingStore implements BlobStore {
    private final BlobStore store;

    ForwardingStore(BlobStore store) {
        this.store = store;
    }

    @Override
    public BlobRef put(ByteBuffer bytes) {
        return store.put(bytes);
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        return store.read(blob);
    }

    @Override
    public byte[] head(BlobRef blob, int most) {
        return store.head(blob, most);
    }

    @Override
    public Optional<DirectAccess> direct() {
        return store.direct();
    }

    @Override
    public boolean has(BlobRef blob) {
        return store.has(blob);
    }

    @Override
    public void free(Collection<BlobRef> blobs) {
        store.free(blobs);
    }

    @Override
    public void reclaim() {
        store.reclaim();
    }

    @Override
    public Optional<KuboPeer> peer() {
        return store.peer();
    }

    @Override
    public Optional<NamedBlobs> named() {
        return store.named();
    }
}
