package dev.assay.store;

import dev.assay.workflow.blob.BlobRef;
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
    public BlobRef put(byte[] bytes) {
        BlobRef blob = store.put(bytes);
        sent.addAndGet(bytes.length);
        return blob;
    }

    @Override
    public byte[] get(BlobRef blob) {
        byte[] bytes = store.get(blob);
        received.addAndGet(bytes.length);
        return bytes;
    }

    @Override
    public boolean has(BlobRef blob) {
        return store.has(blob);
    }
}
