package dev.assay.temporal.gateway;

import com.google.common.base.Ticker;
import com.google.protobuf.ByteString;
import io.grpc.Context;
import io.grpc.Status;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps one host from wasting the offers that all hosts share. It may wait on each offer queue once, and gets no further
 * offer while it sits on one, nor for ten times as long as it sat on the last.
 */
final class OfferRation {
    private static final int MOST_QUEUES = 16;
    // An honest host answers within this, and so never waits.
    private static final long PROMPT = Duration.ofSeconds(1).toNanos();
    private static final long LONGEST_REST = Duration.ofSeconds(40).toNanos();
    private static final int REST_FACTOR = 10;

    private final Ticker clock;
    private final Allowance offers;
    private final Map<String, Context.CancellableContext> polls = new HashMap<>();
    private final Map<ByteString, Long> unanswered = new HashMap<>();
    private long restsUntil;

    OfferRation(Ticker clock) {
        this.clock = clock;
        this.offers = new Allowance(10, 50, clock);
        this.restsUntil = clock.read();
    }

    synchronized boolean isDue() {
        long now = clock.read();
        unanswered.values().removeIf(since -> now - since > LONGEST_REST);
        return unanswered.isEmpty() && now - restsUntil >= 0 && !offers.isSpent();
    }

    /** Starts a poll, and ends the host's older one on that queue, which may be left from a link that was cut. */
    synchronized Context.CancellableContext poll(String queue) {
        // A name is never forgotten, since each new one makes Temporal load a queue.
        if (polls.size() >= MOST_QUEUES && !polls.containsKey(queue)) {
            throw Status.RESOURCE_EXHAUSTED
                    .withDescription("a host may use " + MOST_QUEUES + " offer queues")
                    .asRuntimeException();
        }
        Context.CancellableContext poll = Context.current().withCancellation();
        Context.CancellableContext older = polls.put(queue, poll);
        if (older != null) {
            older.close();
        }
        return poll;
    }

    synchronized void delivered(ByteString token) {
        offers.take();
        unanswered.put(token, clock.read());
    }

    synchronized void answered(ByteString token) {
        Long since = unanswered.remove(token);
        if (since != null) {
            long now = clock.read();
            long rest = Math.min(LONGEST_REST, REST_FACTOR * (now - since - PROMPT));
            restsUntil = now + Math.max(restsUntil - now, rest);
        }
    }
}
