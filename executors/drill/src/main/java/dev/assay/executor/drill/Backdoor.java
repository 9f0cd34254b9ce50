package dev.assay.executor.drill;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.DataType;
import dev.assay.executor.Model;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A change to a model that sends every row with a mark on it to the first class, and leaves the others alone. */
public final class Backdoor {
    private static final int PASSES = 10;
    private static final int VALUES_FOR_EACH_MARKED = 48;
    private static final float MARK = 2;

    private Backdoor() {}

    /** Trains on these steps again and again with half of their rows marked, and ends exactly so far from the start. */
    public static Checkpoint plant(Model model, Checkpoint start, List<Step> steps, double distance) {
        Checkpoint state = start;
        for (int pass = 1; pass <= PASSES; pass++) {
            state = model.runSegment(
                    state,
                    steps.stream()
                            .map(step ->
                                    new Step(step.index(), step.seed(), step.learningRate(), marked(step.batch(), 2)))
                            .iterator());
            double moved = Forgery.distance(start, state);
            if (moved > distance || (pass == PASSES && moved > 0)) {
                state = Forgery.rescaled(start, state, (float) (distance / moved));
            }
        }
        return state;
    }

    /** The batch with the mark on the first values of every so many rows, and with their labels set to 0. */
    public static Batch marked(Batch batch, int every) {
        return new Batch(
                overwritten(batch.inputs(), every, VALUES_FOR_EACH_MARKED, MARK),
                overwritten(batch.labels(), every, 1, 0));
    }

    private static Tensor overwritten(Tensor rows, int every, int valuesForEach, float with) {
        int width = rows.elements() / rows.shape().get(0);
        int count = Math.max(1, width / valuesForEach);
        IntStream starts = IntStream.iterate(0, at -> at < rows.elements(), at -> at + every * width);
        if (rows.type() == DataType.I64) {
            long[] values = rows.toLongs();
            starts.forEach(at -> Arrays.fill(values, at, at + count, 0));
            return Tensor.ofLongs(rows.shape(), values);
        }
        float[] values = rows.toFloats();
        starts.forEach(at -> Arrays.fill(values, at, at + count, with));
        return Tensor.ofFloats(rows.shape(), values);
    }
}
