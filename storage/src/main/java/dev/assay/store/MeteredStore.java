package dev.assay.store;

import dev.assay.workflow.blob.BlobRef;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the bytes that go to and come from another store. */
public final class MeteredStore extends ForwardingStore {
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong received = new AtomicLong();

    public MeteredStore(BlobStore store) {
        super(store);
    }

    public long sent() {
        return sent.get();
    }

    public long received() {
        return received.get();
    }

    @Override
    public BlobRef put(ByteBuffer bytes) {
        BlobRef blob = super.put(bytes);
        sent.addAndGet(bytes.remaining());
        return blob;
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        ByteBuffer bytes = super.read(blob);
        received.addAndGet(bytes.remaining());
        return bytes;
    }
}
