package dev.assay.executor.djl;

import static dev.assay.executor.djl.Examples.IMAGE;
import static dev.assay.executor.djl.Examples.runAlone;
import static dev.assay.executor.djl.Examples.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadTensorsTest {
    private final ModelSpec spec = Examples.everyLayer(Examples.ADAM);
    private final List<Step> steps = Examples.steps(2);
    private final Batch batch = steps.get(0).batch();
    private final Checkpoint good = runAlone(spec, Examples.fresh(spec), steps);
    private final Model model = Examples.open(spec);

    @AfterEach
    void closeModel() {
        model.close();
    }

    static Stream<Arguments> misfits() {
        return Stream.of(
                Arguments.of("16.bias", null),
                Arguments.of("16.bias", Tensor.ofFloats(List.of(1), 0)),
                Arguments.of("16.bias", Tensor.ofFloats(List.of(1, 3), 0, 0, 0)),
                Arguments.of("16.bias", Tensor.ofLongs(List.of(3), 0, 0, 0)),
                Arguments.of("1.num_batches_tracked", Tensor.ofLongs(List.of(0))),
                Arguments.of("17.bias", Tensor.ofFloats(List.of(3), 0, 0, 0)));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void weightsThatDoNotFitAreRefusedByName(String name, Tensor tensor) {
        Tensors weights = with(good.weights(), name, tensor);

        assertThatThrownBy(() -> model.runSegment(Checkpoint.fresh(weights), steps.iterator()))
                .isInstanceOf(ModelException.class)
                .hasMessageContaining(name);
        assertThatThrownBy(() -> model.evaluate(weights, List.of(batch).iterator()))
                .isInstanceOf(ModelException.class);
        assertThatThrownBy(() -> model.predict(weights, batch.inputs())).isInstanceOf(ModelException.class);
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void optimizerStateThatDoesNotFitIsRefusedByName(String name, Tensor tensor) {
        Checkpoint start = new Checkpoint(good.weights(), with(good.optimizer(), name + ".exp_avg_sq", tensor));

        assertThatThrownBy(() -> model.runSegment(start, steps.iterator()))
                .isInstanceOf(ModelException.class)
                .hasMessageContaining(name + ".exp_avg_sq");
    }

    static Stream<Arguments> badBatches() {
        Tensor inputs = Examples.batch(IMAGE, 2, 0).inputs();
        Tensor labels = Tensor.ofLongs(List.of(2), 0, 1);
        return Stream.of(
                Arguments.of(Examples.batch(List.of(2, 11, 13), 2, 0), "takes F32 rows of [2, 13, 11]"),
                Arguments.of(new Batch(Tensor.ofFloats(List.of(), 0), labels), "takes F32 rows"),
                Arguments.of(new Batch(Tensor.ofLongs(inputs.shape(), new long[inputs.elements()]), labels), "are I64"),
                Arguments.of(new Batch(inputs, Tensor.ofLongs(List.of(1), 0)), "need I64[2]"),
                Arguments.of(new Batch(inputs, Tensor.ofFloats(List.of(2), 0, 1)), "need I64[2]"),
                Arguments.of(new Batch(inputs, Tensor.ofLongs(List.of(2), 0, 3)), "3 classes"),
                Arguments.of(new Batch(inputs, Tensor.ofLongs(List.of(2), -1, 0)), "3 classes"),
                Arguments.of(Examples.batch(IMAGE, 0, 0), "at least one row"),
                Arguments.of(Examples.batch(IMAGE, 1, 0), "batchNorm cannot train on a batch of one row"));
    }

    @ParameterizedTest
    @MethodSource("badBatches")
    void aBadBatchFailsItsSegmentAndNoOther(Batch bad, String cause) {
        Checkpoint boundary = model.runSegment(good, steps.iterator());

        assertThatThrownBy(() -> model.runSegment(
                        boundary, List.of(new Step(0, 0, 0.1, bad)).iterator()))
                .isInstanceOf(ModelException.class)
                .hasMessageContaining(cause);
        assertThat(model.runSegment(boundary, steps.iterator())).isEqualTo(runAlone(spec, boundary, steps));
    }

    @ParameterizedTest
    @ValueSource(floats = {Float.NaN, Float.POSITIVE_INFINITY})
    void weightsThatAreNotFiniteTrainReplayAndScoreNothing(float value) {
        Map<String, Tensor> weights = new HashMap<>(good.weights().byName());
        weights.replaceAll((name, tensor) -> name.endsWith("tracked") ? tensor : filled(tensor, value));
        Checkpoint start = new Checkpoint(new Tensors(weights), good.optimizer());

        Checkpoint end = model.runSegment(start, steps.iterator());
        Evaluation score = model.evaluate(start.weights(), List.of(batch).iterator());

        assertThat(end).isEqualTo(runAlone(spec, start, steps));
        assertThat(score.correct()).isZero();
        assertThat(score.loss()).isNaN();
    }

    @Test
    void noRowsHaveNoPredictions() {
        assertThat(model.predict(good.weights(), Examples.batch(IMAGE, 0, 0).inputs())
                        .shape())
                .containsExactly(0, 3);
    }

    @Test
    void aClosedModelRefusesToGoOn() {
        Checkpoint boundary = model.runSegment(good, steps.iterator());
        model.close();

        assertThatThrownBy(() -> model.runSegment(boundary, steps.iterator()))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("closed");
    }

    private static Tensor filled(Tensor like, float value) {
        float[] values = new float[like.elements()];
        Arrays.fill(values, value);
        return Tensor.ofFloats(like.shape(), values);
    }
}
