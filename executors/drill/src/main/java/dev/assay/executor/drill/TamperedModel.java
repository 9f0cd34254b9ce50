package dev.assay.executor.drill;

import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.Step;
import java.util.Iterator;

/** A model whose segments go through a cheat's hands. */
final class TamperedModel extends ForwardingModel {
    interface Segments {
        /** Stands in for the honest segment; {@code segment} counts those of this task. */
        Checkpoint run(int segment, Checkpoint start, Iterator<Step> steps);
    }

    private final Segments segments;
    private int done;

    TamperedModel(Model honest, Segments segments) {
        super(honest);
        this.segments = segments;
    }

    @Override
    public Checkpoint runSegment(Checkpoint start, Iterator<Step> steps) {
        return segments.run(done++, start, steps);
    }
}
