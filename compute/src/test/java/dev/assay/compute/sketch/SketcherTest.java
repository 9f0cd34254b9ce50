package dev.assay.compute.sketch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.tensor.Geometry;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.verification.SegmentSizes;
import dev.assay.workflow.verification.Sketches;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.ShardRound;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SketcherTest {
    private static final int VALUES = 5_000;
    private static final double RATE = 0.01;
    private static final Optimizer SGD = new Optimizer(Optimizer.Type.SGD, 0.9, 0, 0, 0, 0);
    private static final Optimizer ADAM = new Optimizer(Optimizer.Type.ADAM, 0, 0, 0.9, 0.999, 1e-8);
    private static final Tensor ZEROS = tensor(at -> 0);

    static List<Named<Tensor>> changes() {
        Random random = new Random(1);
        return List.of(
                Named.of("dense", tensor(at -> random.nextGaussian())),
                Named.of("constant", tensor(at -> 1)),
                Named.of("one value", tensor(at -> at == 4_999 ? 1 : 0)),
                Named.of("at one place of each block", tensor(at -> at % 256 == 0 ? 1 - at / 256 % 2 * 2 : 0)));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void changeMeasuresItsLengthWhateverItsShape(Tensor change) {
        double length = Geometry.distance(weights(ZEROS), weights(change));

        double[] ratios = IntStream.range(0, 100)
                .mapToDouble(seed -> measure(SGD, seed, at -> Checkpoint.fresh(weights(at < 2 ? ZEROS : change)))
                                .sizes()
                                .get(1)
                        / length)
                .sorted()
                .toArray();

        assertThat(ratios[50]).isCloseTo(1, within(0.02));
        assertThat(ratios[0]).isGreaterThan(0.8);
    }

    @Test
    void waysAlongTheUpdateAddUpToItsLength() {
        Random random = new Random(2);
        List<Tensors> path = Stream.generate(() -> weights(tensor(at -> random.nextGaussian())))
                .limit(5)
                .toList();

        SegmentSizes measured = measure(SGD, 0, at -> Checkpoint.fresh(path.get(at)));

        assertThat(measured.along().stream().reduce(0.0, Double::sum))
                .isCloseTo(Geometry.distance(path.get(0), path.get(4)), withinPercentage(15));
    }

    @Test
    void falseMomentumMeasuresTheStepsThatItWouldCause() {
        Tensor unit = tensor(at -> at == 0 ? 1 : 0);

        SegmentSizes measured = measure(SGD, 0, at -> state("momentum_buffer", at == 2 ? unit : ZEROS));

        // The 200 steps that are left spend all of it: 0.9 + 0.81 + ... times the rate.
        assertThat(measured.sizes().get(1)).isCloseTo(9 * RATE, withinPercentage(0.1));
        assertThat(measured.sizes().get(0)).isZero();
    }

    @Test
    void tinyFirstMomentCountsByTheStepsThatATinySecondOneLetsItTake() {
        SegmentSizes measured = measure(
                ADAM,
                0,
                at -> new Checkpoint(
                        weights(ZEROS),
                        new Tensors(Map.of(
                                "w.exp_avg", tensor(i -> at == 2 && i == 0 ? 1e-6 : 0), "w.exp_avg_sq", ZEROS))));

        assertThat(measured.sizes().get(1)).isCloseTo(9 * RATE * 1e-6 / 1e-8, withinPercentage(0.1));
    }

    @Test
    void hugeSecondMomentMeasuresMoreThanTheStepsThatItStops() {
        IntFunction<Tensor> steady = at -> tensor(i -> 1 - Math.pow(0.999, 100 * at));
        double restOfTheRound = RATE * Math.sqrt(200.0 * VALUES);

        SegmentSizes honest = measure(ADAM, 0, at -> state("exp_avg_sq", steady.apply(at)));
        SegmentSizes stopped =
                measure(ADAM, 0, at -> state("exp_avg_sq", at < 2 ? steady.apply(at) : tensor(i -> 1e6)));

        assertThat(honest.sizes().get(1)).isLessThan(restOfTheRound / 1_000);
        assertThat(stopped.sizes().get(1)).isGreaterThan(5 * restOfTheRound);
    }

    @Test
    void oneHugeSecondMomentDoesNotHideAChangeInTheOthers() {
        double restOfTheRound = RATE * Math.sqrt(200.0 * VALUES);

        SegmentSizes measured =
                measure(ADAM, 0, at -> state("exp_avg_sq", tensor(i -> i == 0 ? 1e12 : at < 2 ? 1 : 100)));

        assertThat(measured.sizes().get(1)).isGreaterThan(restOfTheRound);
    }

    @Test
    void unknownStateAtOneBoundaryAloneIsFalse() {
        Sketcher sketcher = sketcher(SGD, 0);

        assertThat(sketcher.measure(IntStream.rangeClosed(0, 4)
                        .mapToObj(at -> sketcher.sketch(at, state(at == 2 ? "other" : "momentum_buffer", ZEROS)))
                        .toList()))
                .isEmpty();
    }

    @Test
    void movedAnchorMeasuresHowFarItCouldPull() {
        SegmentSizes measured = measure(SGD, 0, at -> state("anchor", tensor(i -> at >= 2 && i == 7 ? 3 : 0)));

        assertThat(measured.sizes()).containsExactly(0.0, 3.0, 0.0, 0.0);
        assertThat(measured.complete()).isTrue();
    }

    @Test
    void changedMaskHasASizeAndACounterOfStepsHasNone() {
        IntFunction<Checkpoint> counting =
                at -> Checkpoint.fresh(new Tensors(Map.of("steps", Tensor.ofLongs(List.of(), 700 + 100L * at))));
        IntFunction<Checkpoint> masked =
                at -> Checkpoint.fresh(new Tensors(Map.of("mask", Tensor.ofLongs(List.of(2), at == 4 ? 9 : 1, 1))));

        assertThat(measure(SGD, 0, counting).sizes()).containsOnly(0.0);
        assertThat(measure(SGD, 0, masked).sizes()).containsExactly(2.0, 2.0, 2.0, 6.0);
    }

    @Test
    void stateOfAnUnknownKindLeavesTheSizesIncompleteAndShowsInAReplay() {
        SegmentSizes unknown = measure(SGD, 0, at -> state("velocity", ZEROS));

        assertThat(unknown.complete()).isFalse();
        assertThat(unknown.sketches())
                .doesNotContainAnyElementsOf(
                        measure(SGD, 0, at -> Checkpoint.fresh(weights(ZEROS))).sketches());
    }

    @ParameterizedTest
    @ValueSource(strings = {"exp_avg_sq", "anchor"})
    void stateThatIsNotFiniteHasNoSizes(String kind) {
        Sketcher sketcher = sketcher(ADAM, 0);
        Tensor bad = tensor(at -> at == 9 ? Double.NaN : 1);

        assertThat(sketcher.measure(IntStream.rangeClosed(0, 4)
                        .mapToObj(at -> sketcher.sketch(
                                at,
                                new Checkpoint(
                                        weights(ZEROS),
                                        at == 0
                                                ? Tensors.EMPTY
                                                : new Tensors(Map.of("w.exp_avg", ZEROS, "w." + kind, bad)))))
                        .toList()))
                .isEmpty();
    }

    @Test
    void tableKeepsEverySketchWithinItsLimitAndRefusesOtherTensors() {
        Tensor ones = tensor(at -> 1);
        Sketch full = sketcher(ADAM, 0)
                .sketch(
                        1,
                        new Checkpoint(
                                new Tensors(Map.of("w", ones, "count", Tensor.ofLongs(List.of(), 1))),
                                new Tensors(Map.of(
                                        "w.exp_avg", ones, "w.exp_avg_sq", ones, "w.anchor", ones, "other", ones))));

        byte[] table = SketchTable.encode(Collections.nCopies(999, full));

        assertThat(SketchTable.decode(ByteBuffer.wrap(table), 1_000))
                .hasSize(999)
                .allMatch(read -> read.hashWith(read).equals(full.hashWith(full)));
        assertThat(1.01 * table.length).isLessThan((double) Sketches.largestTable(1_000));
        assertThatThrownBy(() -> SketchTable.decode(ByteBuffer.wrap(Safetensors.encode(weights(ones))), 4))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void aKeptStateThatIsFalsifiedInTheFirstOrTheLastSegmentShowsInItsSize(int segment) {
        var keeping = new Optimizer(Optimizer.Type.ADAM, 0, 0, 0.9, 0.999, 1e-8, 0, 0, true, null);
        Sketcher sketcher = sketcher(keeping, 1);
        Function<Double, Checkpoint> withSquares = squares -> new Checkpoint(
                weights(ZEROS), new Tensors(Map.of("w.exp_avg", ZEROS, "w.exp_avg_sq", tensor(at -> squares))));

        SegmentSizes measured = sketcher.measure(IntStream.rangeClosed(0, 4)
                        // True second moments grow as their bias correction does.
                        .mapToObj(at -> sketcher.sketch(
                                at,
                                withSquares.apply((at > segment ? 1e6 : 1) * (1 - Math.pow(0.999, 400 + 100 * at)))))
                        .toList())
                .orElseThrow();

        assertThat(measured.resumed()).isTrue();
        for (int other = 0; other < 4; other++) {
            assertThat(measured.sizes().get(other) > 1)
                    .as("segment %d of %s", other, measured.sizes())
                    .isEqualTo(other == segment);
        }
    }

    private static SegmentSizes measure(Optimizer optimizer, int seed, IntFunction<Checkpoint> boundaries) {
        Sketcher sketcher = sketcher(optimizer, seed);
        return sketcher.measure(IntStream.rangeClosed(0, 4)
                        .mapToObj(at -> sketcher.sketch(
                                at,
                                at == 0 ? Checkpoint.fresh(boundaries.apply(0).weights()) : boundaries.apply(at)))
                        .toList())
                .orElseThrow();
    }

    /** For four segments of 100 steps. */
    private static Sketcher sketcher(Optimizer optimizer, int seed) {
        Recipe recipe = new Recipe(
                "any", new ModelSpec(Map.of(), List.of(1), 0, List.of(), 2, optimizer), 1, List.of(1), RATE, 0);
        Sha256 hash = Statement.of("seed").number(seed).sha256();
        return new Sketcher(new ShardRound(2, 0, 400, 4, recipe, hash), hash);
    }

    private static Checkpoint state(String kind, Tensor values) {
        return new Checkpoint(weights(ZEROS), new Tensors(Map.of("w." + kind, values)));
    }

    private static Tensors weights(Tensor values) {
        return new Tensors(Map.of("w", values));
    }

    private static Tensor tensor(IntToDoubleFunction value) {
        float[] values = new float[VALUES];
        for (int at = 0; at < VALUES; at++) {
            values[at] = (float) value.applyAsDouble(at);
        }
        return Tensor.ofFloats(List.of(VALUES), values);
    }
}
