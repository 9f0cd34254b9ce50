package dev.assay.gateway;

import com.google.common.base.Ticker;
import com.google.protobuf.ByteString;
import io.grpc.Context;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps one host from wasting the offers that all hosts share. It may wait on each offer queue once, and gets no further
 * offer while it sits on one, nor while it has sat on offers for more than a tenth of the time.
 */
final class OfferLimiter {
    private static final int MOST_QUEUES = 16;

    private static final long PROMPT = Duration.ofSeconds(1).toNanos();
    // By then the job has passed the offer on.
    private static final long GIVEN_UP = Duration.ofSeconds(6).toNanos();
    // A host that has just started, or whose machine is busy, is slow now and then.
    private static final long FORGIVEN = Duration.ofSeconds(10).toNanos();
    private static final int REST_FACTOR = 10;

    private final Ticker clock;
    private final TokenBucket offers;
    private final Map<String, Context.CancellableContext> polls = new HashMap<>();
    private final Map<ByteString, Long> unanswered = new HashMap<>();
    /** When it will have made up for all the time that it has wasted. */
    private long evenAt;

    OfferLimiter(Ticker clock) {
        this.clock = clock;
        this.offers = new TokenBucket(10, 50, clock);
        this.evenAt = clock.read();
    }

    synchronized boolean isDue() {
        long now = clock.read();
        Map.copyOf(unanswered).forEach((token, since) -> {
            if (now - since > GIVEN_UP) {
                answered(token);
            }
        });
        return unanswered.isEmpty() && evenAt - now <= REST_FACTOR * FORGIVEN && !offers.isSpent();
    }

    /** Starts a poll, and ends the host's older one on that queue, which may be left from a link that was cut. */
    synchronized Context.CancellableContext poll(String queue) {
        // A name is never forgotten, since each new one makes Temporal load a queue.
        if (polls.size() >= MOST_QUEUES && !polls.containsKey(queue)) {
            throw Calls.exhausted("a host may use " + MOST_QUEUES + " offer queues");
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
            long wasted = Math.max(0, Math.min(GIVEN_UP, now - since) - PROMPT);
            evenAt = now + Math.max(0, evenAt - now) + REST_FACTOR * wasted;
        }
    }
}
