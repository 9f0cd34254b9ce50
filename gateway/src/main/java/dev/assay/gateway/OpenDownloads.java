package dev.assay.gateway;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.assay.executor.memory.Memory;
import dev.assay.executor.memory.Spool;
import dev.assay.gateway.wire.GatewayLimits;
import dev.assay.tensor.Buffers;
import dev.assay.workflow.blob.BlobRef;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** The blobs that hosts are downloading. All who want one share it, and only so much of them lies on the heap. */
final class OpenDownloads {
    private static final int SPILLED_AT_ONCE = 4;

    private final Map<BlobRef, Shared> open = new HashMap<>();
    private final Semaphore spilling = new Semaphore(SPILLED_AT_ONCE, true);
    private long onHeap;

    private static final class Shared {
        final Supplier<ByteBuffer> bytes;
        final long onHeap;
        int readers;

        Shared(Supplier<ByteBuffer> bytes, long onHeap) {
            this.bytes = Suppliers.memoize(bytes::get);
            this.onHeap = onHeap;
        }
    }

    /** The bytes, with a position of the caller's own. Unless it throws, the caller has to {@link #close} the blob. */
    ByteBuffer open(BlobRef blob, Supplier<ByteBuffer> read) {
        Shared shared = join(blob, read);
        try {
            return shared.bytes.get().duplicate();
        } catch (RuntimeException e) {
            close(blob);
            throw e;
        }
    }

    synchronized void close(BlobRef blob) {
        Shared shared = requireNonNull(open.get(blob));
        if (--shared.readers == 0) {
            open.remove(blob);
            onHeap -= shared.onHeap;
        }
    }

    private synchronized Shared join(BlobRef blob, Supplier<ByteBuffer> read) {
        Shared shared = open.get(blob);
        if (shared == null) {
            long wanted = blob.size() > Memory.LARGEST_ON_HEAP ? 0 : blob.size();
            shared = onHeap + wanted <= GatewayLimits.TRANSFER_HEAP_BYTES
                    ? new Shared(read, wanted)
                    : new Shared(() -> inAFile(read), 0);
            onHeap += shared.onHeap;
            open.put(blob, shared);
        }
        shared.readers++;
        return shared;
    }

    /** To make the host wait instead would let a few slow ones hold up all the others. */
    private ByteBuffer inAFile(Supplier<ByteBuffer> read) {
        spilling.acquireUninterruptibly();
        try (Spool file = new Spool(0)) {
            file.append(Buffers.toArray(read.get().duplicate()));
            return file.contents();
        } finally {
            spilling.release();
        }
    }
}
