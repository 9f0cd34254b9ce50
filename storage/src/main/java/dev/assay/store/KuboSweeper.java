package dev.assay.store;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has Kubo delete what is no longer pinned. A collection holds up every add, and takes the longer the more the node
 * keeps, so one runs only when much has been freed or some has waited long, and collections get a twentieth of the time
 * at most.
 */
final class KuboSweeper {
    private static final Logger LOG = LoggerFactory.getLogger(KuboSweeper.class);

    private static final long WORTH_A_COLLECTION = 512L << 20;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private static final Duration LONGEST_COLLECTION = Duration.ofMinutes(30);
    private static final int REST_FACTOR = 19;

    private final KuboRpc rpc;
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1,
            new ThreadFactoryBuilder()
                    .setNameFormat("kubo-sweeper")
                    .setDaemon(true)
                    .build());

    private long unpinnedBytes;
    private long restedAtNanos = System.nanoTime();
    private boolean due;

    KuboSweeper(KuboRpc rpc) {
        this.rpc = rpc;
        timer.setKeepAliveTime(1, TimeUnit.MINUTES);
        timer.allowCoreThreadTimeOut(true);
    }

    synchronized void unpinned(long bytes) {
        boolean wasLittle = unpinnedBytes < WORTH_A_COLLECTION;
        unpinnedBytes += bytes;
        if (wasLittle && unpinnedBytes >= WORTH_A_COLLECTION) {
            after(0);
        } else if (!due) {
            after(LONGEST_WAIT.toNanos());
        }
        due = true;
    }

    /** Kubo deletes nothing that a pin reaches, and nothing at all if it cannot follow one. */
    void collect() {
        try {
            var unused = rpc.call("repo/gc?silent=true", null, LONGEST_COLLECTION, KuboRpc.Reply::skip);
        } catch (KuboRpc.Refusal e) {
            throw rpc.unavailable("did not delete what was freed: " + e.reason(), e);
        }
    }

    private void after(long nanos) {
        var unused = timer.schedule(this::collectIfDue, nanos, TimeUnit.NANOSECONDS);
    }

    private void collectIfDue() {
        long start = System.nanoTime();
        synchronized (this) {
            if (!due) {
                return;
            }
            if (restedAtNanos - start > 0) {
                after(restedAtNanos - start);
                return;
            }
            due = false;
            unpinnedBytes = 0;
        }
        try {
            collect();
        } catch (StoreUnavailableException e) {
            LOG.warn("The space of freed blobs comes back later: {}", e.getMessage());
        }
        synchronized (this) {
            long end = System.nanoTime();
            restedAtNanos = end + REST_FACTOR * (end - start);
        }
    }
}
