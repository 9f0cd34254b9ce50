package dev.assay.executor.pytorch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.DataType;
import dev.assay.executor.Executor;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.contract.ExecutorContract;
import dev.assay.executor.djl.DjlExecutor;
import dev.assay.executor.process.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The contract, and agreement with the djl executor and with plain PyTorch. They share a model, and so a process. */
class PyTorchContractTest extends ExecutorContract {
    private static final List<Optimizer> OPTIMIZERS = List.of(
            new Optimizer(Optimizer.Type.SGD, 0, 0, 0.9, 0.999, 1e-8, 0),
            new Optimizer(Optimizer.Type.SGD, 0.9, 0.1, 0.9, 0.999, 1e-8, 0),
            new Optimizer(Optimizer.Type.SGD, 0.9, 0.1, 0.9, 0.999, 1e-8, 0.3),
            new Optimizer(Optimizer.Type.ADAM, 0, 0.1, 0.8, 0.99, 1e-3, 0.3),
            new Optimizer(Optimizer.Type.ADAMW, 0, 0.1, 0.9, 0.999, 1e-8, 0),
            new Optimizer(Optimizer.Type.ADAMW, 0, 0.1, 0.9, 0.999, 1e-3, 0.3),
            // A power of two scales without rounding, so the penalty's gradient has the same bits however it is
            // reached.
            new Optimizer(Optimizer.Type.SGD, 0.9, 0.1, 0.9, 0.999, 1e-8, 0.3, 2),
            new Optimizer(Optimizer.Type.ADAMW, 0, 0.1, 0.9, 0.999, 1e-3, 0, 0.5));

    @Override
    protected Executor executor() {
        return Fixtures.executor(Sandbox.AUTO);
    }

    @Override
    protected Map<String, Object> definition(int outputs) {
        // Regression goes without dropout, so that other engines can follow it.
        return Fixtures.definition("table.py", outputs == 1 ? Map.of("dropout", 0) : Map.of());
    }

    @Override
    protected List<String> buffers() {
        return List.of("1.num_batches_tracked", "1.running_mean", "1.running_var");
    }

    @Test
    void bothExecutorsCountAlike() {
        assertThat(executor().check(new ModelSpec(definition(3), List.of(INPUTS), 3, Fixtures.ADAMW)))
                .isEqualTo(new DjlExecutor().check(layers(3, Fixtures.ADAMW)));
    }

    @Test
    void bothExecutorsFollowPyTorchsOwnOptimizers() throws IOException, InterruptedException {
        List<Map<String, Object>> cases = new ArrayList<>();
        List<Tensors> ofDjl = new ArrayList<>();
        List<Tensors> ofPyTorch = new ArrayList<>();
        for (int classes : List.of(0, 3)) {
            for (Optimizer optimizer : OPTIMIZERS) {
                ModelSpec spec = layers(classes, optimizer);
                Random random = new Random(cases.size());
                List<Step> steps = IntStream.range(0, 8)
                        .mapToObj(index -> new Step(index, index, 0.05 / (1 + index), spec.madeUpBatch(12, random)))
                        .toList();
                Checkpoint start;
                try (Model model = new DjlExecutor().open(spec, Numerics.DEFAULT)) {
                    start = Checkpoint.fresh(model.initialWeights(1));
                    ofDjl.add(model.runSegment(start, steps.iterator()).weights());
                }
                if (classes == 0) {
                    try (Model model = executor()
                            .open(new ModelSpec(definition(1), List.of(INPUTS), 0, optimizer), Numerics.DEFAULT)) {
                        ofPyTorch.add(model.runSegment(start, steps.iterator()).weights());
                    }
                }
                cases.add(describe(spec, start.weights(), steps));
            }
        }

        ObjectMapper json = new ObjectMapper();
        List<Map<String, float[]>> expected = json.readValue(
                Fixtures.python(json.writeValueAsString(cases), "reference.py"), new TypeReference<>() {});

        assertThat(expected).hasSameSizeAs(cases);
        assertAgree(ofDjl, expected, 1e-5f);
        assertAgree(ofPyTorch, expected, 0);
    }

    private static void assertAgree(List<Tensors> reached, List<Map<String, float[]>> expected, float tolerance) {
        for (int i = 0; i < reached.size(); i++) {
            assertThat(reached.get(i).byName().keySet())
                    .isEqualTo(expected.get(i).keySet());
            for (Map.Entry<String, float[]> wanted : expected.get(i).entrySet()) {
                Tensor tensor = reached.get(i).get(wanted.getKey());
                assertThat(tensor.type() == DataType.F32 ? tensor.toFloats() : new float[] {tensor.toLongs()[0]})
                        .as("%s with %s", wanted.getKey(), OPTIMIZERS.get(i % OPTIMIZERS.size()))
                        .containsExactly(wanted.getValue(), within(tolerance));
            }
        }
    }

    private static ModelSpec layers(int classes, Optimizer optimizer) {
        List<Object> layers = List.of(
                Map.of("linear", Map.of("units", 16, "bias", false)),
                "batchNorm",
                "relu",
                Map.of("dropout", 0),
                Map.of("linear", Math.max(1, classes)));
        return new ModelSpec(Map.of("layers", layers), List.of(INPUTS), classes, optimizer);
    }

    private static Map<String, Object> describe(ModelSpec spec, Tensors start, List<Step> steps) {
        Map<String, Object> weights = new HashMap<>();
        start.byName().forEach((name, tensor) -> weights.put(name, describe(tensor)));
        var described = steps.stream()
                .map(step -> Map.of(
                        "learningRate",
                        step.learningRate(),
                        "inputs",
                        describe(step.batch().inputs()),
                        "labels",
                        describe(step.batch().labels())))
                .toList();
        return Map.of("classes", spec.classes(), "optimizer", spec.optimizer(), "weights", weights, "steps", described);
    }

    private static Map<String, Object> describe(Tensor tensor) {
        return Map.of(
                "shape",
                tensor.shape(),
                "values",
                tensor.type() == DataType.F32 ? tensor.toFloats() : tensor.toLongs());
    }
}
