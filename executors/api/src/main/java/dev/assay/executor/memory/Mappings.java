package dev.assay.executor.memory;

import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gives back the disk space of dropped mappings. Only a garbage collection unmaps safely, and mappings put no pressure on
 * the heap, so this asks for one: after each gibibyte mapped, and at growing intervals while any mapping is left.
 */
final class Mappings {
    private static final long BYTES_BETWEEN_COLLECTIONS = 1L << 30;
    private static final long FIRST_WAIT_SECONDS = 30;
    private static final long LONGEST_WAIT_SECONDS = 600;

    private static final Cleaner CLEANER = Cleaner.create();
    private static final AtomicInteger LIVE = new AtomicInteger();

    private static long sinceCollection;
    private static long waitSeconds = FIRST_WAIT_SECONDS;
    private static boolean waiting;

    private Mappings() {}

    static synchronized ByteBuffer watch(ByteBuffer mapping) {
        LIVE.incrementAndGet();
        CLEANER.register(mapping, LIVE::decrementAndGet);
        sinceCollection += mapping.capacity();
        if (sinceCollection >= BYTES_BETWEEN_COLLECTIONS) {
            collect();
        }
        waitSeconds = FIRST_WAIT_SECONDS;
        if (!waiting) {
            collectLater();
        }
        return mapping;
    }

    static synchronized void collect() {
        sinceCollection = 0;
        System.gc();
    }

    private static void collectLater() {
        waiting = true;
        CompletableFuture.delayedExecutor(waitSeconds, TimeUnit.SECONDS, Runnable::run)
                .execute(Mappings::collectLeftovers);
    }

    private static synchronized void collectLeftovers() {
        waiting = false;
        if (LIVE.get() > 0) {
            collect();
            waitSeconds = Math.min(2 * waitSeconds, LONGEST_WAIT_SECONDS);
            collectLater();
        }
    }
}
