package dev.assay.activities;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Heartbeats for an activity from another thread, so that a step may outlast the heartbeat timeout. When the engine
 * answers that the activity is no longer wanted, it interrupts the activity's thread.
 */
public final class Heartbeat implements AutoCloseable {
    // The SDK throttles what reaches the server; this only has to be well below the shortest heartbeat timeout.
    private static final long PERIOD_MILLIS = 200;

    private static final ScheduledExecutorService CLOCK = Executors.newScheduledThreadPool(
            4,
            new ThreadFactoryBuilder()
                    .setNameFormat("heartbeat-%d")
                    .setDaemon(true)
                    .build());

    private final ActivityExecutionContext context;
    private final Thread worker = Thread.currentThread();
    private @Nullable RuntimeException stopped;
    private boolean closed;

    private Heartbeat(ActivityExecutionContext context) {
        this.context = context;
    }

    /** Does the work of the current activity. */
    public static <T> T during(Function<Heartbeat, T> work) {
        return during(Activity.getExecutionContext(), work);
    }

    /** For an interceptor, which runs before its activity is the current one. */
    public static <T> T during(ActivityExecutionContext context, Function<Heartbeat, T> work) {
        Heartbeat heartbeat = new Heartbeat(context);
        ScheduledFuture<?> beats =
                CLOCK.scheduleWithFixedDelay(heartbeat::beat, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
        try (heartbeat) {
            return work.apply(heartbeat);
        } catch (RuntimeException e) {
            throw heartbeat.causeOr(e);
        } finally {
            beats.cancel(false);
        }
    }

    /** Interrupts the work, which then fails with this cause. */
    public synchronized void stop(RuntimeException cause) {
        if (!closed && stopped == null) {
            stopped = cause;
            worker.interrupt();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        // The thread goes back to a pool, and still has to report the outcome.
        Thread.interrupted();
    }

    private synchronized RuntimeException causeOr(RuntimeException thrown) {
        return stopped == null ? thrown : stopped;
    }

    private void beat() {
        try {
            context.heartbeat(null);
        } catch (ActivityCompletionException e) {
            stop(e);
        }
    }
}
