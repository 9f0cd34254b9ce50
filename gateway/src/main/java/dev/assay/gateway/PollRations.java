package dev.assay.gateway;

import dev.assay.workflow.message.HostName;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/**
 * Rations the polls that a crowd of hosts has open, of which a server with default settings allows 1,200. Among few
 * hosts every poll goes straight through.
 */
final class PollRations {
    private static final int CROWD = 32;
    private static final int POLLS_OF_AN_OFFER_QUEUE = 16;
    // With a short poll after it, a host's call ends within the seventy seconds that its SDK waits.
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(40);
    // Temporal logs an error for a poll with under twenty seconds left.
    private static final Duration SHORT_POLL = Duration.ofSeconds(25);
    // Shorter than an offer to a named host lasts.
    private static final Duration REST = Duration.ofSeconds(100);
    private static final Duration AWAKE_AFTER_NEWS = Duration.ofSeconds(20);

    private final IntSupplier hosts;
    private final Map<String, Semaphore> offerQueues = new ConcurrentHashMap<>();
    private final Map<HostName, OwnQueue> ownQueues = new ConcurrentHashMap<>();

    PollRations(IntSupplier hosts) {
        this.hosts = hosts;
    }

    /** Polls for so long, or for as long as Temporal does. */
    interface Poll {
        PollActivityTaskQueueResponse run(Duration limit);
    }

    /** A host that a job holds has one poll open on its own queue. Another rests between its polls, until it is woken. */
    PollActivityTaskQueueResponse own(HostName host, Poll poll) throws InterruptedException {
        if (!isCrowded()) {
            return poll.run(TaskQueues.LONGEST_POLL);
        }
        OwnQueue queue = ownQueue(host);
        long started = System.nanoTime();
        if (!queue.awaitTurn()) {
            return PollActivityTaskQueueResponse.getDefaultInstance();
        }
        boolean empty = false;
        try {
            PollActivityTaskQueueResponse task = poll.run(queue.isHeld() ? left(started) : SHORT_POLL);
            empty = task.getTaskToken().isEmpty();
            return task;
        } finally {
            queue.endTurn(empty);
        }
    }

    /** Hosts take turns, so one that declines goes to the back of the line. */
    PollActivityTaskQueueResponse offers(String name, Poll poll) throws InterruptedException {
        if (!isCrowded()) {
            return poll.run(TaskQueues.LONGEST_POLL);
        }
        Semaphore turns = offerQueues.computeIfAbsent(name, unused -> new Semaphore(POLLS_OF_AN_OFFER_QUEUE, true));
        long started = System.nanoTime();
        if (!turns.tryAcquire(LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
            return PollActivityTaskQueueResponse.getDefaultInstance();
        }
        try {
            return poll.run(left(started));
        } finally {
            turns.release();
        }
    }

    boolean isCrowded() {
        return hosts.getAsInt() > CROWD;
    }

    /** Something is on its way to the host's own queue. */
    void wake(HostName host) {
        ownQueue(host).wake();
    }

    void setHeld(HostName host, boolean held) {
        ownQueue(host).setHeld(held);
    }

    private OwnQueue ownQueue(HostName host) {
        return ownQueues.computeIfAbsent(host, name -> new OwnQueue());
    }

    private static Duration left(long startedNanos) {
        return LONGEST_WAIT.plus(SHORT_POLL).minusNanos(System.nanoTime() - startedNanos);
    }

    private static final class OwnQueue {
        private boolean held;
        private boolean polled;
        private long restsUntil = System.nanoTime();
        private long awakeUntil = System.nanoTime();

        synchronized boolean awaitTurn() throws InterruptedException {
            long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
            for (long now = System.nanoTime(); polled || now - restsUntil < 0; now = System.nanoTime()) {
                if (now - deadline >= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(
                        this, polled ? deadline - now : Math.min(deadline - now, restsUntil - now));
            }
            polled = true;
            return true;
        }

        synchronized void endTurn(boolean empty) {
            polled = false;
            if (empty && !held && System.nanoTime() - awakeUntil >= 0) {
                restsUntil = System.nanoTime() + REST.toNanos();
            }
            notifyAll();
        }

        synchronized boolean isHeld() {
            return held;
        }

        synchronized void setHeld(boolean now) {
            held = now;
            if (now) {
                wake();
            }
        }

        synchronized void wake() {
            restsUntil = System.nanoTime();
            awakeUntil = restsUntil + AWAKE_AFTER_NEWS.toNanos();
            notifyAll();
        }
    }
}
