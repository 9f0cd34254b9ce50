package dev.assay.orchestration.round;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.work.ShardRound;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Frees a shard-round's grants, uploads and opened checkpoints once it is closed. A later review needs none of them:
 * it trains again from the round's weights, and compares hashes.
 */
final class SpentBlobs {
    // Each call is several events in the history, so small blobs wait for each other.
    private static final long BYTES_PER_CALL = 64 << 20;
    private static final int BLOBS_PER_CALL = 500;

    private final Map<String, List<BlobRef>> open = new HashMap<>();
    private final List<BlobRef> closed = new ArrayList<>();
    private final List<Promise<Void>> calls = new ArrayList<>();

    /** Takes only what the owner made, or has read as what it is said to be: a host can name any blob. */
    void add(ShardRound work, Sealed blob) {
        open.computeIfAbsent(work.place(), place -> new ArrayList<>()).add(blob.blob());
    }

    void close(ShardRound work) {
        closed.addAll(Objects.requireNonNullElse(open.remove(work.place()), List.of()));
    }

    /** Starts to free what is closed, if there is enough of it. */
    void freeSome() {
        if (closed.size() >= BLOBS_PER_CALL
                || closed.stream().mapToLong(BlobRef::size).sum() >= BYTES_PER_CALL) {
            freeAll();
        }
    }

    /** Starts to free all that is closed. */
    void freeAll() {
        calls.removeIf(Promise::isCompleted);
        if (!closed.isEmpty()) {
            List<BlobRef> blobs = List.copyOf(closed);
            closed.clear();
            calls.add(Async.procedure(Stubs.ownerInPassing(blobs.size() + " blobs")::free, blobs)
                    .exceptionally(leftForGc -> null));
        }
    }

    void await() {
        Promise.allOf(calls).get();
    }
}
