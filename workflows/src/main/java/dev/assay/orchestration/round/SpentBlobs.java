package dev.assay.orchestration.round;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.work.ShardRound;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Frees a shard-round's grants, uploads and opened checkpoints once it is closed. A later review needs none of them:
 * it trains again from the round's weights, and compares hashes.
 */
public final class SpentBlobs {
    // Each call is several events in the history, so small blobs wait for each other.
    private static final long BYTES_PER_CALL = 64 << 20;
    private static final int BLOBS_WORTH_A_CALL = 500;
    // A distant store takes a request or two for each, and a call has two minutes.
    private static final int MOST_IN_A_CALL = 200;

    private final ListMultimap<String, Spent> open = ArrayListMultimap.create();
    private final List<Spent> closed = new ArrayList<>();
    private final List<Promise<Void>> calls = new ArrayList<>();

    /** One that the owner has not read is looked at before it is freed, since a host can name any blob. */
    public record Spent(Sealed sealed, boolean unread) {}

    /** For what the owner made, or has read as what it is said to be. */
    void add(ShardRound work, Sealed blob) {
        open.put(work.place(), new Spent(blob, false));
    }

    void addOpened(ShardRound work, Sealed checkpoint) {
        open.put(work.place(), new Spent(checkpoint, true));
    }

    /** By shard-round. */
    Map<String, List<Spent>> open() {
        return new TreeMap<>(Multimaps.asMap(open));
    }

    void adopt(Map<String, List<Spent>> others) {
        others.forEach(open::putAll);
    }

    void close(ShardRound work) {
        closed.addAll(open.removeAll(work.place()));
    }

    void closeAll() {
        closed.addAll(open.values());
        open.clear();
    }

    /** Starts to free what is closed, if there is enough of it. */
    void freeSome() {
        if (closed.size() >= BLOBS_WORTH_A_CALL
                || closed.stream()
                                .mapToLong(spent -> spent.sealed.blob().size())
                                .sum()
                        >= BYTES_PER_CALL) {
            freeAll();
        }
    }

    /** Starts to free all that is closed. */
    void freeAll() {
        calls.removeIf(Promise::isCompleted);
        start(
                closed.stream()
                        .filter(spent -> !spent.unread)
                        .map(spent -> spent.sealed.blob())
                        .toList(),
                OwnerActivities::free);
        start(closed.stream().filter(Spent::unread).map(Spent::sealed).toList(), OwnerActivities::freeOpened);
        closed.clear();
    }

    private <T> void start(List<T> all, BiConsumer<OwnerActivities, List<T>> call) {
        for (List<T> blobs : Lists.partition(all, MOST_IN_A_CALL)) {
            calls.add(Async.procedure(() -> call.accept(Stubs.ownerInPassing(blobs.size() + " blobs"), blobs))
                    .exceptionally(leftForGc -> null));
        }
    }

    void await() {
        Promise.allOf(calls).get();
    }
}
