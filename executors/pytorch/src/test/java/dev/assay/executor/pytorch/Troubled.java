package dev.assay.executor.pytorch;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.process.Sandbox;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The model of {@code troubled.py}. As a program, it hangs in that model until it is killed. */
final class Troubled {
    static final float FINE = 0;
    static final float RAISE = 100;
    static final float EXHAUST = 101;
    static final float CRASH = 102;
    static final float HANG = 103;
    static final float LOOK_AROUND = 104;

    private Troubled() {}

    public static void main(String[] arguments) {
        run(new PyTorchExecutor(arguments[0], Sandbox.valueOf(arguments[1])).open(spec(), Numerics.DEFAULT), HANG);
    }

    /** The model looks for a file that only the tests can see. */
    static ModelSpec spec() {
        Map<String, Object> arguments =
                Map.of("file", Fixtures.FOLDER.resolve("troubled.py").toString());
        return new ModelSpec(Fixtures.definition("troubled.py", arguments), List.of(2), 5, Fixtures.ADAMW);
    }

    /** Takes a step for each order. */
    static Checkpoint run(Model model, float... orders) {
        Iterator<Step> steps = IntStream.range(0, orders.length)
                .mapToObj(i -> new Step(
                        i,
                        i,
                        0.1,
                        new Batch(Tensor.ofFloats(List.of(1, 2), orders[i], 1), Tensor.ofLongs(List.of(1), 0))))
                .iterator();
        return model.runSegment(Checkpoint.fresh(model.initialWeights(1)), steps);
    }
}
