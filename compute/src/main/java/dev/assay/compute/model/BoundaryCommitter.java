package dev.assay.compute.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import dev.assay.compute.sketch.Sketch;
import dev.assay.compute.sketch.Sketcher;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Step;
import dev.assay.tensor.Checkpoints;
import dev.assay.tensor.Geometry;
import dev.assay.workflow.verification.Boundary;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Commits to each segment's end, but only once the next segment has had its first steps. A model in another process
 * then has work while this one hashes and saves.
 */
final class BoundaryCommitter {
    private static final int STEPS_AHEAD = 4;

    private final SegmentRunner.Observer observer;
    private final List<Boundary> boundaries = new ArrayList<>();
    private final @Nullable Sketcher sketcher;
    private Checkpoint committed;
    private @Nullable Sketch sketchOfCommitted;
    private @Nullable Segment pending;
    private boolean stopped;

    private record Segment(int endIndex, Checkpoint start, Checkpoint end) {}

    BoundaryCommitter(Checkpoint start, @Nullable Sketcher sketcher, SegmentRunner.Observer observer) {
        this.committed = start;
        this.sketcher = sketcher;
        this.observer = observer;
    }

    /** The same steps, between which the last segment is committed. They end early if the observer then says so. */
    Iterator<Step> amid(Iterator<Step> steps) {
        return new AbstractIterator<>() {
            private int given;

            @Override
            protected @Nullable Step computeNext() {
                if (given++ == STEPS_AHEAD) {
                    catchUp();
                }
                return !stopped && steps.hasNext() ? steps.next() : endOfData();
            }
        };
    }

    /** Takes a segment that has been run, and returns whether to run another. */
    boolean add(int endIndex, Checkpoint start, Checkpoint end) {
        catchUp();
        pending = stopped ? null : new Segment(endIndex, start, end);
        return !stopped;
    }

    SegmentRunner.Outcome finish() {
        catchUp();
        return new SegmentRunner.Outcome(boundaries, committed);
    }

    private void catchUp() {
        Segment segment = pending;
        if (segment != null) {
            pending = null;
            Boundary boundary = Checkpoints.boundary(
                    segment.endIndex, segment.end, Geometry.distance(segment.start.weights(), segment.end.weights()));
            if (sketcher != null) {
                boundary = boundary.withSketches(sketchBothEnds(sketcher, segment));
            }
            boundaries.add(boundary);
            committed = segment.end;
            stopped = !observer.reached(boundary, committed);
        }
    }

    private Sha256 sketchBothEnds(Sketcher with, Segment segment) {
        boolean follows =
                !boundaries.isEmpty() && boundaries.get(boundaries.size() - 1).index() == segment.endIndex - 1;
        Sketch start = follows ? requireNonNull(sketchOfCommitted) : with.sketch(segment.endIndex - 1, segment.start);
        sketchOfCommitted = with.sketch(segment.endIndex, segment.end);
        return start.hashWith(sketchOfCommitted);
    }
}
