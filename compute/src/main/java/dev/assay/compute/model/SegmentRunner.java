package dev.assay.compute.model;

import static java.util.Objects.requireNonNull;

import dev.assay.compute.Interrupts;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Schedule;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.Step;
import dev.assay.executor.Tensors;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.tensor.Checkpoints;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs segments and commits to each boundary. Trainer, verifier and referee all go through here. */
public final class SegmentRunner {
    private final Vault vault;
    private final ChunkCache chunks;

    /** Sees each boundary, within a few steps of it. */
    public interface Observer {
        /** Returns whether to go on. */
        boolean reached(Boundary boundary, Checkpoint state);
    }

    /** The boundaries that were reached, and the state at the last. */
    public record Outcome(List<Boundary> boundaries, Checkpoint end) {}

    public SegmentRunner(Vault vault, ChunkCache chunks) {
        this.vault = vault;
        this.chunks = chunks;
    }

    /** Fetches the state that each range starts from. */
    public List<Checkpoint> starts(List<SegmentRange> ranges, Grant grant) {
        return starts(ranges, grant, weights -> Safetensors.decode(vault.read(weights)));
    }

    /** The same for a caller that may have the round's weights already. */
    public List<Checkpoint> starts(List<SegmentRange> ranges, Grant grant, Function<KeyedBlob, Tensors> weights) {
        return IntStream.range(0, ranges.size())
                .mapToObj(i -> ranges.get(i).from() == 0
                        ? Checkpoint.fresh(weights.apply(grant.starts().get(i)))
                        : Checkpoints.decode(vault.read(grant.starts().get(i))))
                .toList();
    }

    /** The chunks that a grant has the keys of. */
    public Rows rows(Grant grant) {
        return new Rows(
                grant.chunkRows(),
                chunk -> chunks.get(requireNonNull(grant.chunks().get(chunk))));
    }

    /** Runs each range, and where that is the whole shard-round goes on to encode its update. */
    public List<Boundary> replay(
            Model model,
            ShardRound work,
            List<SegmentRange> ranges,
            List<Checkpoint> starts,
            Grant grant,
            Observer observer) {
        Outcome outcome = run(model, work, ranges, starts, grant, observer);
        if (outcome.boundaries.size() < work.segments() || work.recipe().coding() == null) {
            return outcome.boundaries;
        }
        return Stream.concat(
                        outcome.boundaries.stream(),
                        Upload.of(work, starts.get(0).weights(), outcome.end.weights()).boundaries().stream())
                .toList();
    }

    public Outcome run(
            Model model,
            ShardRound work,
            List<SegmentRange> ranges,
            List<Checkpoint> starts,
            Grant grant,
            Observer observer) {
        return run(model, work, ranges, starts, rows(grant), observer);
    }

    /** Runs each range from its start. An interrupt ends it before the next step. */
    public Outcome run(
            Model model,
            ShardRound work,
            List<SegmentRange> ranges,
            List<Checkpoint> starts,
            Rows rows,
            Observer observer) {
        Schedule schedule = new Schedule(work, rows.chunkRows());
        BoundaryCommitter committer = new BoundaryCommitter(starts.get(0), observer);
        for (int i = 0; i < ranges.size(); i++) {
            Checkpoint state = starts.get(i);
            for (int segment = ranges.get(i).from(); segment < ranges.get(i).to(); segment++) {
                Checkpoint next = model.runSegment(state, committer.amid(steps(schedule, work, segment, rows)));
                if (!committer.add(segment + 1, state, next)) {
                    return committer.finish();
                }
                state = next;
            }
        }
        return committer.finish();
    }

    private Iterator<Step> steps(Schedule schedule, ShardRound work, int segment, Rows rows) {
        return IntStream.range(work.stepsBefore(segment), work.stepsBefore(segment + 1))
                .mapToObj(index -> {
                    Interrupts.throwIfInterrupted();
                    return schedule.step(index, rows.chunks());
                })
                .iterator();
    }
}
