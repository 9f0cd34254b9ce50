package dev.assay.executor.djl;

import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.Step;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** What {@link ProcessTest} runs in other processes. Its one argument says whether to use portable numerics. */
public final class TrainingProgram {
    private TrainingProgram() {}

    public static void main(String[] arguments) {
        Numerics numerics = new Numerics("cpu", 1, Boolean.parseBoolean(arguments[0]));
        new DjlExecutor().start(numerics);
        // On a thread that did not start the engine, as in a host.
        System.out.println(CompletableFuture.supplyAsync(() -> fingerprint(numerics), work -> new Thread(work).start())
                .join());
    }

    static String fingerprint(Numerics numerics) {
        // One model for the large-matrix kernels, and one for every kind of layer.
        List<Integer> row = List.of(4000);
        ModelSpec wide = Examples.spec(row, 3, Examples.SGD, Map.of("linear", 32), Map.of("linear", 3));
        List<Step> wideSteps = IntStream.range(0, 2)
                .mapToObj(index -> new Step(index, 0, 0.001, Examples.batch(row, 32, index)))
                .toList();
        return fingerprint(wide, wideSteps, numerics)
                + fingerprint(Examples.everyLayer(Examples.ADAM), Examples.steps(4), numerics);
    }

    private static String fingerprint(ModelSpec spec, List<Step> steps, Numerics numerics) {
        try (Model model = new DjlExecutor().open(spec, numerics)) {
            Checkpoint end = model.runSegment(Checkpoint.fresh(model.initialWeights(1)), steps.iterator());
            return end.weights().byName().values().stream()
                    .map(tensor -> tensor.data().hashCode())
                    .toList()
                    .toString();
        }
    }
}
