package dev.assay.store;

import dev.assay.workflow.blob.BlobRef;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the bytes that go to and come from another store. */
public final class MeteredStore implements BlobStore {
    private final BlobStore store;
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong received = new AtomicLong();

    public MeteredStore(BlobStore store) {
        this.store = store;
    }

    public long sent() {
        return sent.get();
    }

    public long received() {
        return received.get();
    }

    @Override
    public BlobRef put(ByteBuffer bytes) {
        BlobRef blob = store.put(bytes);
        sent.addAndGet(bytes.remaining());
        return blob;
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        ByteBuffer bytes = store.read(blob);
        received.addAndGet(bytes.remaining());
        return bytes;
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
}
