package dev.assay.executor.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The one thread that starts children and keeps time for them. It lives as long as the JVM. */
final class SupervisorThread {
    private static final ScheduledThreadPoolExecutor THREAD = new ScheduledThreadPoolExecutor(1, work -> {
        Thread thread = new Thread(work, "child-supervisor");
        thread.setDaemon(true);
        return thread;
    });

    static {
        THREAD.setRemoveOnCancelPolicy(true);
    }

    private SupervisorThread() {}

    /** Linux ends a sandbox with the very thread that started it, and a task's thread may end before its child should. */
    static Process start(ProcessBuilder builder) {
        try {
            return CompletableFuture.supplyAsync(
                            () -> {
                                try {
                                    return builder.start();
                                } catch (IOException e) {
                                    throw new UncheckedIOException(e.getMessage(), e);
                                }
                            },
                            THREAD)
                    .join();
        } catch (CompletionException e) {
            throw new IllegalStateException(
                    "The model's process did not start: "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    static ScheduledFuture<?> every(Duration period, Runnable work) {
        return THREAD.scheduleWithFixedDelay(work, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }
}
