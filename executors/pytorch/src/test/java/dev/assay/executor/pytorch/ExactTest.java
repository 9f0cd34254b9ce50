package dev.assay.executor.pytorch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.assay.executor.Checkpoint;
import dev.assay.executor.DataType;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Step;
import dev.assay.executor.Tensors;
import dev.assay.executor.djl.DjlExecutor;
import dev.assay.executor.process.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExactTest {
    private static final List<Object> LAYERS = List.of(
            Map.of("conv2d", Map.of("filters", 3, "kernel", 3, "padding", 1, "stride", 2)),
            "batchNorm",
            "gelu",
            Map.of("maxPool", 2),
            Map.of("avgPool", 2),
            "tanh",
            "flatten",
            "layerNorm",
            Map.of("linear", Map.of("units", 6, "bias", false)),
            "batchNorm",
            "relu",
            "sigmoid",
            Map.of("dropout", 0.0),
            Map.of("linear", 4));
    private static final ModelSpec SPEC = new ModelSpec(
            Map.of("layers", LAYERS), List.of(2, 16, 16), 4, new Optimizer(Optimizer.Type.SGD, 0.9, 0, 0, 0, 0));

    @Test
    void theOldestInstructionsGiveTheHashesOnRecord() throws Exception {
        Map<String, String> sse = Map.of(
                "ATEN_CPU_CAPABILITY", "default", "ONEDNN_MAX_CPU_ISA", "SSE41", "MKL_ENABLE_INSTRUCTIONS", "SSE4_2");

        assertThat(Fixtures.python(sse, "", "-m", "assay_pytorch.exact.check", "--width", "0"))
                .containsPattern("(\\d{3}) of \\1 hashes agree");
    }

    @Test
    void layersTrainAsOnDjlUnderTheSameNames() {
        Random random = new Random(1);
        List<Step> steps = IntStream.range(0, 3)
                .mapToObj(index -> new Step(index, index, 0.1, SPEC.madeUpBatch(8, random)))
                .toList();
        PyTorchExecutor pytorch = Fixtures.executor(Sandbox.OFF);
        try (Model djl = new DjlExecutor().open(SPEC, Numerics.DEFAULT);
                Model exact = pytorch.open(SPEC.withExact(Numerics.EXACT), Numerics.DEFAULT)) {
            Checkpoint start = Checkpoint.fresh(djl.initialWeights(1));

            Tensors expected = djl.runSegment(start, steps.iterator()).weights();
            Tensors found = exact.runSegment(start, steps.iterator()).weights();

            assertThat(found.hasLayoutOf(expected)).isTrue();
            expected.byName().forEach((name, tensor) -> {
                if (tensor.type() == DataType.F32) {
                    assertThat(found.get(name).toFloats()).as(name).containsExactly(tensor.toFloats(), within(1e-5f));
                }
            });
        }
    }

    @Test
    void rulesOfAnotherVersionAreThisMachinesTroubleAndNotTheModels() {
        try (Model model = Fixtures.executor(Sandbox.OFF).open(SPEC.withExact(Numerics.EXACT + 1), Numerics.DEFAULT)) {
            assertThatThrownBy(() -> model.initialWeights(0))
                    .isExactlyInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("fails the check of exact arithmetic");
        }
    }
}
