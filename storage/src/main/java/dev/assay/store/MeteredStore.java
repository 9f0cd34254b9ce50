package dev.assay.store;

import dev.assay.workflow.blob.BlobRef;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Counts the bytes that go to and come from another store. */
public final class MeteredStore extends ForwardingStore {
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong received = new AtomicLong();

    private final LongConsumer listener;

    public MeteredStore(BlobStore store) {
        this(store, bytes -> {});
    }

    /** The listener hears of each transfer, on the thread that made it. */
    public MeteredStore(BlobStore store, LongConsumer listener) {
        super(store);
        this.listener = listener;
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
        listener.accept(bytes.remaining());
        return blob;
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        ByteBuffer bytes = super.read(blob);
        received.addAndGet(bytes.remaining());
        listener.accept(bytes.remaining());
        return bytes;
    }

    @Override
    public byte[] head(BlobRef blob, int most) {
        byte[] bytes = super.head(blob, most);
        received.addAndGet(bytes.length);
        listener.accept(bytes.length);
        return bytes;
    }
}
