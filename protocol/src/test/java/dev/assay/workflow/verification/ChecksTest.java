package dev.assay.workflow.verification;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.crypto.Identity;
import dev.assay.workflow.Examples;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.work.SegmentRange;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksTest {
    private static final Weights START = new Weights(Examples.sealed(100), Examples.hash("start"));
    private static final Boundary FIRST = Boundary.start(START.sha256());

    @Test
    void soundCommitmentPasses() {
        assertThat(check(FIRST, boundary(1, 1), boundary(2, 0))).isEmpty();
    }

    @Test
    void boundariesMustBeAllThereOnceAndInOrder() {
        assertThat(List.of(
                        check(),
                        check(FIRST, boundary(1, 1)),
                        check(FIRST, boundary(2, 1), boundary(1, 1)),
                        check(FIRST, boundary(1, 1), boundary(1, 1)),
                        check(FIRST, boundary(1, 1), boundary(2, 1), boundary(3, 1))))
                .containsOnly(Optional.of(Offence.of(Offence.Kind.WRONG_BOUNDARIES)));
    }

    @Test
    void commitmentMustStartFromTheRoundsWeightsWithNoStateAndNoNorm() {
        for (Boundary first : List.of(
                Boundary.start(Examples.hash("other")),
                new Boundary(0, FIRST.weights(), Examples.hash("momentum"), 0),
                new Boundary(0, FIRST.weights(), FIRST.optimizer(), 1))) {
            assertThat(check(first, boundary(1, 1), boundary(2, 1))).contains(Offence.of(Offence.Kind.WRONG_START));
        }
    }

    @Test
    void negativeNormIsABreach() {
        assertThat(check(FIRST, boundary(1, 1), boundary(2, -1e-300))).contains(Offence.of(Offence.Kind.NEGATIVE_NORM));
    }

    @Test
    void divergedNormIsNoBreachSinceAnHonestHostCanReachIt() {
        assertThat(check(FIRST, boundary(1, Double.POSITIVE_INFINITY), boundary(2, Double.NaN)))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 99, 101, Long.MAX_VALUE})
    void uploadMustHaveTheSizeOfTheModel(long size) {
        Commitment commitment = Commitment.sign(
                Identity.generate(), Examples.TASK, List.of(FIRST, boundary(1, 1)), Examples.sealed(size));
        assertThat(Checks.commitment(commitment, 1, START)).contains(Offence.of(Offence.Kind.WRONG_UPLOAD_SIZE));
    }

    @ParameterizedTest
    @CsvSource({"0,false", "5,false", "7,false", "7.000001,false", "7.0001,true", "1e300,true"})
    void updateIsNoLongerThanItsDeclaredPathButForRounding(double updateNorm, boolean breach) {
        assertThat(Checks.norms(Examples.commitment(Examples.boundaries(0, 3, 4)), updateNorm)
                        .isPresent())
                .isEqualTo(breach);
    }

    @Test
    void replayMustReachExactlyTheBoundariesOfItsRanges() {
        assertThat(checkReplay(1, 2, 6)).isEmpty();
        assertThat(List.of(
                        checkReplay(),
                        checkReplay(2, 6),
                        checkReplay(1, 2),
                        checkReplay(6, 1, 2),
                        checkReplay(0, 1, 2, 6),
                        checkReplay(1, 2, 6, 6)))
                .containsOnly(Optional.of(Offence.of(Offence.Kind.WRONG_SEGMENTS_REPLAYED)));
    }

    private static Optional<Offence> check(Boundary... boundaries) {
        return Checks.commitment(Examples.commitment(List.of(boundaries)), 2, START);
    }

    private static Optional<Offence> checkReplay(int... indexes) {
        Replay replay = Examples.replay(
                Arrays.stream(indexes).mapToObj(index -> boundary(index, 1)).toList());
        return Checks.replay(replay, List.of(new SegmentRange(0, 2), new SegmentRange(5, 6)));
    }

    private static Boundary boundary(int index, double norm) {
        return new Boundary(index, Examples.hash("weights"), Examples.hash("optimizer"), norm);
    }
}
