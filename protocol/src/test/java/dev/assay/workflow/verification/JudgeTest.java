package dev.assay.workflow.verification;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.Examples;
import dev.assay.workflow.message.HostName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JudgeTest {
    private static final HostName TRAINER = new HostName("trainer");
    private static final HostName ANN = new HostName("ann");
    private static final HostName BOB = new HostName("bob");
    private static final List<Boundary> TRUTH = Examples.boundaries(0, 1, 1, 1, 1);

    @Test
    void nobodyIsConvictedWhenAllAgree() {
        assertThat(Judge.agree(Examples.commitment(TRUTH), replay(TRUTH, 2, 4))).isTrue();
        assertThat(convict(TRUTH, Map.of(ANN, replay(TRUTH, 2, 4)), replay(TRUTH, 2, 4)))
                .isEmpty();
    }

    @Test
    void anyDifferenceAtAllIsADisagreement() {
        Boundary truth = TRUTH.get(2);
        assertThat(List.of(
                        new Boundary(2, Examples.hash("other"), truth.optimizer(), 1),
                        new Boundary(2, truth.weights(), Examples.hash("other"), 1),
                        new Boundary(2, truth.weights(), truth.optimizer(), Math.nextUp(1.0))))
                .noneMatch(other ->
                        Judge.agree(Examples.commitment(TRUTH), Examples.replay(List.of(TRUTH.get(1), other))));
    }

    @Test
    void hostsThatBothDivergedAgree() {
        assertThat(Judge.agree(
                        Examples.commitment(Examples.boundaries(0, Double.NaN)),
                        replay(Examples.boundaries(0, Double.NaN), 1)))
                .isTrue();
    }

    @Test
    void falseTrainerIsConvictedOnceForItsFirstFalseSegment() {
        assertThat(convict(falseAt(3, 4), Map.of(ANN, replay(TRUTH, 2, 3, 4)), replay(TRUTH, 2, 3, 4)))
                .containsExactly(new Conviction(TRAINER, 3, 1, new Offence(Offence.Kind.FALSE_SEGMENT, 2, null)));
    }

    @Test
    void lyingVerifierIsConvictedAndTheOthersAreNot() {
        assertThat(convict(TRUTH, Map.of(ANN, replay(TRUTH, 1), BOB, replay(falseAt(1), 1)), replay(TRUTH, 1)))
                .containsExactly(new Conviction(BOB, 3, 1, new Offence(Offence.Kind.FALSE_REPLAY, 0, null)));
    }

    @Test
    void twoVerifiersCannotOutvoteAnHonestTrainer() {
        Map<HostName, Replay> framers = new LinkedHashMap<>();
        framers.put(BOB, replay(falseAt(2), 2));
        framers.put(ANN, replay(falseAt(2), 2));
        assertThat(convict(TRUTH, framers, replay(TRUTH, 2)))
                .map(Conviction::host)
                .containsExactly(ANN, BOB);
    }

    @Test
    void accompliceIsConvictedWithTheTrainer() {
        assertThat(convict(falseAt(2), Map.of(ANN, replay(TRUTH, 2), BOB, replay(falseAt(2), 2)), replay(TRUTH, 2)))
                .map(Conviction::host)
                .containsExactly(TRAINER, BOB);
    }

    @Test
    void boundaryThatTheRefereeDidNotReachConvictsNobody() {
        assertThat(convict(falseAt(3), Map.of(ANN, replay(falseAt(4), 2, 4)), replay(TRUTH, 2)))
                .isEmpty();
    }

    private static List<Conviction> convict(List<Boundary> committed, Map<HostName, Replay> verifiers, Replay referee) {
        return Judge.convict(TRAINER, Examples.commitment(committed), verifiers, referee);
    }

    private static List<Boundary> falseAt(int... indexes) {
        List<Boundary> boundaries = new ArrayList<>(TRUTH);
        for (int index : indexes) {
            boundaries.set(
                    index,
                    new Boundary(index, Examples.hash("false"), TRUTH.get(index).optimizer(), 1));
        }
        return boundaries;
    }

    private static Replay replay(List<Boundary> boundaries, int... indexes) {
        return Examples.replay(Arrays.stream(indexes).mapToObj(boundaries::get).toList());
    }

    @Test
    void modelRepeatsItselfOnlyIfBothRunsAndEveryStretchFromATrueStateAgree() {
        List<Boundary> truth = Examples.boundaries(0, 1, 1, 1);
        List<Boundary> once = truth.subList(1, 4);
        Boundary other = new Boundary(3, Examples.hash("other"), Examples.hash("other"), 1);
        Replay twice =
                Examples.replay(Stream.concat(once.stream(), once.stream()).toList());
        Replay lastSegment = Examples.replay(List.of(other));
        List<Boundary> falseBefore = List.of(
                truth.get(0),
                truth.get(1),
                new Boundary(2, Examples.hash("false"), truth.get(2).optimizer(), 1),
                other);

        assertThat(Judge.repeats(
                        truth, Examples.replay(List.of(truth.get(3).withSketches(Examples.hash("any")))), twice))
                .isTrue();
        assertThat(Judge.repeats(falseBefore, lastSegment, twice))
                .as("from a false checkpoint")
                .isTrue();
        assertThat(Judge.repeats(truth, lastSegment, twice))
                .as("newly built at a true one")
                .isFalse();
        assertThat(Judge.repeats(
                        List.of(),
                        Examples.replay(once),
                        Examples.replay(
                                List.of(once.get(0), once.get(1), once.get(2), once.get(0), once.get(1), other))))
                .as("after it has run")
                .isFalse();
    }
}
