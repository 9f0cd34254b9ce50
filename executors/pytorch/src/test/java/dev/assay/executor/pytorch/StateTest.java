package dev.assay.executor.pytorch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.process.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class StateTest {
    private final ModelSpec spec =
            new ModelSpec(Fixtures.definition("awkward.py", Map.of()), List.of(5), 11, List.of(5), 11, Fixtures.ADAMW);
    private final Random random = new Random(1);
    private final List<Step> steps = IntStream.range(0, 5)
            .mapToObj(index -> new Step(index, -index, 0.01, spec.madeUpBatch(3, random)))
            .toList();

    @Test
    void anotherProcessReplaysASegmentBitForBit() {
        try (Model trainer = open(Sandbox.AUTO);
                Model verifier = open(Sandbox.OFF)) {
            Checkpoint middle = trainer.runSegment(
                    Checkpoint.fresh(trainer.initialWeights(1)),
                    steps.subList(0, 3).iterator());
            Checkpoint end = trainer.runSegment(middle, steps.subList(3, 5).iterator());
            if (Sandbox.obstacle().isPresent()) {
                // Both would have the same process.
                new PyTorchExecutor().release();
            }

            assertThat(verifier.runSegment(middle, steps.subList(3, 5).iterator()))
                    .isEqualTo(end);
        }
    }

    @Test
    void buffersAndFrozenAndTiedParametersAreState() {
        try (Model model = open(Sandbox.AUTO)) {
            Tensors start = model.initialWeights(1);
            Checkpoint end = model.runSegment(Checkpoint.fresh(start), steps.iterator());

            Tensors weights = end.weights();
            assertThat(weights.get("steps")).isEqualTo(Tensor.ofLongs(List.of(), 5));
            assertThat(weights.get("odd")).isEqualTo(Tensor.ofLongs(List.of(1), 1));
            assertThat(weights.get("head.weight"))
                    .isEqualTo(weights.get("embedding.weight"))
                    .isNotEqualTo(start.get("head.weight"));
            assertThat(weights.get("position.weight")).isNotEqualTo(start.get("position.weight"));
            assertThat(weights.get("frozen.weight")).isEqualTo(start.get("frozen.weight"));
            assertThat(weights.get("unused.weight")).isEqualTo(start.get("unused.weight"));
            assertThat(weights.byName()).doesNotContainKey("projection");
            assertThat(end.optimizer().byName())
                    .containsKey("embedding.weight.exp_avg")
                    .doesNotContainKeys("head.weight.exp_avg", "frozen.weight.exp_avg");
        }
    }

    @Test
    void ownPredictionFunctionMakesAFileThatFollowsTheSeed() {
        try (Model model = open(Sandbox.AUTO)) {
            Tensors weights = model.initialWeights(1);
            Tensor row = spec.madeUpBatch(1, random).inputs();
            List<String> names = List.of("a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "é");
            byte[] file = model.generate(weights, row, -1, names);

            assertThat(new String(file, UTF_8)).matches("[a-jé]{20}");
            assertThat(model.generate(weights, row, 2, names)).isNotEqualTo(file);
            assertThat(model.generate(weights, row, -1, names)).isEqualTo(file);
        }
    }

    @Test
    void eachPositionOfASequenceCountsAsARow() {
        try (Model model = open(Sandbox.AUTO)) {
            Tensors weights = model.initialWeights(1);
            Batch batch = steps.get(0).batch();

            assertThat(model.evaluate(weights, List.of(batch).iterator()).rows())
                    .isEqualTo(15);
            assertThat(model.predict(weights, batch.inputs()).shape()).containsExactly(3, 5, 11);
        }
    }

    @Test
    void evenTheTopBitOfTheSeedChangesTheStep() {
        try (Model model = open(Sandbox.AUTO)) {
            Checkpoint start = Checkpoint.fresh(model.initialWeights(1));
            Step reseeded = new Step(0, Long.MIN_VALUE, 0.01, steps.get(0).batch());

            assertThat(model.runSegment(start, List.of(reseeded).iterator()))
                    .isNotEqualTo(model.runSegment(start, steps.subList(0, 1).iterator()));
        }
    }

    @Test
    void stateThatNoCheckpointHoldsIsRefused() {
        ModelSpec forgetful =
                new ModelSpec(Fixtures.definition("forgetful.py", Map.of()), List.of(2), 5, Fixtures.ADAMW);

        assertThatThrownBy(() -> Fixtures.executor(Sandbox.AUTO).check(forgetful))
                .isInstanceOfSatisfying(
                        InvalidModelException.class,
                        refusal -> assertThat(refusal.place()).isEqualTo("model.file"))
                .hasMessageContainingAll("comes out differently", "persistent buffers");
    }

    @Test
    void hiddenStateLastsAsLongAsTheOpenModelAndNoLonger() {
        ModelSpec forgetful =
                new ModelSpec(Fixtures.definition("forgetful.py", Map.of()), List.of(2), 5, Fixtures.ADAMW);
        Supplier<Model> opening = () -> Fixtures.executor(Sandbox.AUTO).open(forgetful, Numerics.DEFAULT);
        Batch batch = forgetful.madeUpBatch(3, random);
        Checkpoint start;
        try (Model model = opening.get()) {
            start = Checkpoint.fresh(model.initialWeights(1));
        }
        List<Function<Model, Object>> tasks = List.of(
                model -> model.predict(start.weights(), batch.inputs()),
                model -> model.evaluate(start.weights(), List.of(batch).iterator()),
                model -> model.runSegment(
                        start, List.of(new Step(0, 0, 0.01, batch)).iterator()));

        for (Function<Model, Object> task : tasks) {
            Object first;
            try (Model model = opening.get()) {
                first = task.apply(model);
                assertThat(task.apply(model)).isNotEqualTo(first);
            }
            try (Model next = opening.get()) {
                assertThat(task.apply(next)).isEqualTo(first);
            }
        }
    }

    @Test
    void stateThatTheFirstForwardPassDrawsIsRefusedEachTime() {
        ModelSpec late = new ModelSpec(Fixtures.definition("late.py", Map.of()), List.of(2), 5, Fixtures.ADAMW);

        // The second check gets the child that the first has used.
        for (int check = 0; check < 2; check++) {
            assertThatThrownBy(() -> Fixtures.executor(Sandbox.AUTO).check(late))
                    .isInstanceOf(InvalidModelException.class)
                    .hasMessageContainingAll("comes out differently", "first forward pass");
        }
    }

    @Test
    void lazyModulesAndCachedConstantsPassTheCheck() {
        assertThat(Fixtures.executor(Sandbox.AUTO).check(spec).parameters()).isPositive();
    }

    private Model open(Sandbox sandbox) {
        return Fixtures.executor(sandbox).open(spec, Numerics.DEFAULT);
    }
}
