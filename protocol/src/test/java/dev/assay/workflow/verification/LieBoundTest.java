package dev.assay.workflow.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.crypto.Signature;
import dev.assay.executor.Optimizer;
import dev.assay.workflow.Examples;
import dev.assay.workflow.spec.Verify;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LieBoundTest {
    private static final Optimizer SGD = new Optimizer(Optimizer.Type.SGD, 0.9, 0, 0, 0, 0);
    private static final Optimizer ADAM = new Optimizer(Optimizer.Type.ADAM, 0, 0, 0.9, 0.999, 1e-8);
    private static final int DRAWS = 600;

    @Test
    void evenDrawIsKeptAndOneMoreGoesByExcess() {
        LieBound bound = new LieBound(2, measured(20, at -> at == 3 ? 8 : at == 9 ? 4 : 1, at -> 0), SGD);
        int[] extra = new int[20];

        evenDraws(20, 2)
                .filter(even -> Collections.disjoint(even.segments(), List.of(3, 9)))
                .forEach(even -> {
                    List<Integer> drawn = bound.draw(even).segments();
                    assertThat(drawn).containsAll(even.segments()).hasSize(3);
                    drawn.stream().filter(at -> !even.segments().contains(at)).forEach(at -> extra[at]++);
                });

        assertThat(extra[3] + extra[9]).isEqualTo(IntStream.of(extra).sum());
        assertThat((double) extra[3] / (extra[3] + extra[9])).isCloseTo(6.5 / 9, within(0.06));
    }

    @Test
    void segmentsOfOrdinarySizeThatMakeUpTheUpdateAreDrawn() {
        LieBound bound = new LieBound(2, measured(20, at -> 1, at -> at >= 17 ? 1 : 0.05), SGD);

        assertThat(evenDraws(20, 2).map(bound::draw))
                .allMatch(draw -> draw.segments().stream().anyMatch(at -> at >= 17));
    }

    @Test
    void adamsFirstSegmentIsAlwaysReplayedAndIsNoYardstick() {
        LieBound warmingUp = new LieBound(2, measured(20, at -> at == 0 ? 50 : 1, at -> 0), ADAM);

        assertThat(evenDraws(20, 2).map(warmingUp::draw))
                .allMatch(draw -> draw.segments().contains(0));
        assertThat(warmingUp.hiddenMovement(0)).isCloseTo(1.1 * 5, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({"20, 2, 0", "20, 2, 10", "80, 8, 0", "80, 8, 40", "120, 12, 40"})
    void noSpreadOfTheStatedMovementPassesHalfOfTheDraws(int segments, int checks, double warmUp) {
        IntToDoubleFunction honest = at -> 1 + warmUp / (1 + at * at);
        double stated = new LieBound(checks, measured(segments, honest, at -> 0), SGD).hiddenMovement(0);
        List<Draw> evens = evenDraws(segments, checks).toList();
        DoubleUnaryOperator passes = movement -> IntStream.rangeClosed(1, 8)
                .mapToDouble(lies -> {
                    var bound = new LieBound(
                            checks,
                            measured(
                                    segments,
                                    at -> at < segments - lies ? honest.applyAsDouble(at) : movement / lies,
                                    at -> 0),
                            SGD);
                    return (double) evens.stream()
                                    .filter(even ->
                                            Collections.max(bound.draw(even).segments()) < segments - lies)
                                    .count()
                            / DRAWS;
                })
                .max()
                .orElseThrow();

        assertThat(passes.applyAsDouble(stated)).isLessThan(0.5);
        assertThat(passes.applyAsDouble(stated / 3)).isGreaterThan(0.5);
    }

    @Test
    void whatACodecLosesWidensTheBoundUnlessNoLieHasEvenOdds() {
        SegmentSizes even = measured(20, at -> 1, at -> 0);

        assertThat(new LieBound(2, even, SGD).hiddenMovement(3)).isCloseTo(5.5 + 6, within(1e-9));
        assertThat(new LieBound(11, even, SGD).hiddenMovement(3)).isZero();
    }

    private static Stream<Draw> evenDraws(int segments, int checks) {
        Verify verify = new Verify(Verify.Mode.SAMPLE, segments, checks, 1, 1);
        return IntStream.range(0, DRAWS)
                .mapToObj(number ->
                        Draw.of(new Signature(Examples.hash("" + number).hex().repeat(2)), verify, segments));
    }

    private static SegmentSizes measured(int segments, IntToDoubleFunction size, IntToDoubleFunction along) {
        return new SegmentSizes(
                IntStream.range(0, segments).mapToDouble(size).boxed().toList(),
                IntStream.range(0, segments).mapToDouble(along).boxed().toList(),
                List.of(),
                true);
    }
}
