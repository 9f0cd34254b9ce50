package dev.assay.executor.process;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The one thread that starts children and keeps time for them. It lives as long as the JVM. */
final class SupervisorThread {
    private static final ScheduledThreadPoolExecutor THREAD = new ScheduledThreadPoolExecutor(
            1,
            new ThreadFactoryBuilder()
                    .setNameFormat("child-supervisor")
                    .setDaemon(true)
                    .build());

    static {
        THREAD.setRemoveOnCancelPolicy(true);
    }

    private SupervisorThread() {}

    /** Linux ends a sandbox with the very thread that started it, and a task's thread may end before its child should. */
    static Process start(ProcessBuilder builder) {
        try {
            return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(THREAD.submit(builder::start)));
        } catch (ExecutionException e) {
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
