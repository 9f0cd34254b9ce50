package dev.assay.compute.model;

import dev.assay.compute.Interrupts;
import dev.assay.compute.sketch.Sketcher;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.Schedule;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.Step;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs segments and commits to each boundary. Trainer, verifier and referee all go through here. */
public final class SegmentRunner {
    private final Model model;
    private final ShardRound work;
    private final Rows rows;
    private final Schedule schedule;

    /** Sees each boundary, within a few steps of it. */
    public interface Observer {
        /** Returns whether to go on. */
        boolean reached(Boundary boundary, Checkpoint state);
    }

    /** The boundaries that were reached, and the state at the last. */
    public record Outcome(List<Boundary> boundaries, Checkpoint end) {}

    public SegmentRunner(Model model, ShardRound work, Rows rows) {
        this.model = model;
        this.work = work;
        this.rows = rows;
        this.schedule = new Schedule(work, rows.chunkRows());
    }

    /**
     * Runs each range, and where that is the whole shard-round goes on to encode its update. With a seed it also
     * sketches both ends of each segment.
     */
    public List<Boundary> replay(
            List<SegmentRange> ranges, List<Checkpoint> starts, @Nullable Sha256 sketchSeed, Observer observer) {
        Sketcher sketcher = sketchSeed == null ? null : new Sketcher(work, sketchSeed);
        Outcome outcome = run(ranges, starts, new BoundaryCommitter(starts.get(0), sketcher, observer));
        List<Boundary> reached = new ArrayList<>(outcome.boundaries);
        if (ranges.equals(List.of(work.whole()))
                && reached.size() == work.segments()
                && work.recipe().coding() != null) {
            reached.addAll(Upload.of(work, starts.get(0).weights(), outcome.end.weights())
                    .boundaries());
        }
        return reached;
    }

    /** Runs each range from its start. An interrupt ends it before the next step. */
    public Outcome run(List<SegmentRange> ranges, List<Checkpoint> starts, Observer observer) {
        return run(ranges, starts, new BoundaryCommitter(starts.get(0), null, observer));
    }

    private Outcome run(List<SegmentRange> ranges, List<Checkpoint> starts, BoundaryCommitter committer) {
        for (int i = 0; i < ranges.size(); i++) {
            Checkpoint state = starts.get(i);
            for (int segment = ranges.get(i).from(); segment < ranges.get(i).to(); segment++) {
                Checkpoint next = model.runSegment(state, committer.amid(steps(segment)));
                if (!committer.add(segment + 1, state, next)) {
                    return committer.finish();
                }
                state = next;
            }
        }
        return committer.finish();
    }

    private Iterator<Step> steps(int segment) {
        return IntStream.range(work.stepsBefore(segment), work.stepsBefore(segment + 1))
                .mapToObj(index -> {
                    Interrupts.throwIfInterrupted();
                    Step step = schedule.step(index, rows.chunks());

                    return new Step(
                            work.optimizerSteps(index),
                            step.seed(),
                            step.learningRate(),
                            step.batch(),
                            work.scheduled(index));
                })
                .iterator();
    }
}
