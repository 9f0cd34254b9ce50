package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.Examples;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** In an exact job the referee runs single steps. Here {@code a} trains the one shard, mostly in two segments. */
class DisputesTest {
    private static final String JOB = """
            {'shards': 1, 'hosts': {'min': %d, 'device': 'cuda'}, 'verify': %s, 'timeouts': {'late': '10m'},
             'training': {'numerics': 'exact', 'rounds': %d, 'stepsPerRound': %d} %s}""";
    private static final String FULL = "{'mode': 'full', 'segments': 2}";
    private static final int STEPS = 10_000;
    private static final BiPredicate<ShardRound, Integer> LAST_STEP = (work, segment) -> segment == work.segments() - 1;

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void refereeRunsOneStepToConvictATrainerThatStandsByItsLie() {
        gpu("a").fakes(LAST_STEP).replaysFalsely(LAST_STEP);
        gpus("b", "c");

        JobStatus result = sim.runClean(JOB.formatted(3, FULL, 1, STEPS, ""), "a");

        assertThat(offences(result)).containsExactly(Offence.Kind.FALSE_SEGMENT);
        assertThat(sim.owner.refereed)
                .map(Assignment::ranges)
                .containsExactly(List.of(new SegmentRange(STEPS - 1, STEPS)));
        assertThat(sim.owner.refereed.get(0).steps()).isOne();
    }

    @Test
    void trainerThatTakesItsLieBackHasSignedTwoResults() {
        gpu("a").fakes(LAST_STEP);
        gpus("b", "c");

        assertThat(offences(sim.runClean(job(3), "a"))).containsExactly(Offence.Kind.CONTRADICTION);
        assertThat(sim.owner.refereed).isEmpty();
    }

    @Test
    void sampledSegmentIsDisputedFromItsOpenedCheckpoint() {
        gpu("a").cheats().replaysFalsely((work, segment) -> work.stepsBefore(segment + 1) % 10 == 0);
        gpus("b", "c");

        sim.runClean(JOB.formatted(3, "{'segments': 10, 'checks': 2}", 1, 100, ""), "a");

        assertThat(sim.owner.refereed).map(Assignment::steps).containsExactly(1);
    }

    @Test
    void accomplicesThatStageADisputeGetANewVerifier() {
        // The verifier that is drawn first loses on purpose in the first segment, to cover the lie in the second.
        gpu("a").fakes(LAST_STEP).replaysFalsely(LAST_STEP);
        Set<HostName> first = new HashSet<>();
        for (FakeHost host : List.of(gpu("b"), gpu("c"), gpu("d"))) {
            host.replaysFalsely((work, segment) -> (first.isEmpty() ? first.add(host.name) : first.contains(host.name))
                    && work.stepsBefore(segment + 1) == 50);
        }

        JobStatus result = sim.start(job(4)).result();

        assertThat(result.convictions())
                .map(Conviction::host)
                .containsExactly(Iterables.getOnlyElement(first), sim.host("a").name);
        assertThat(sim.owner.refereed).map(Assignment::steps).containsExactly(1, 1);
    }

    @Test
    void trainerThatFallsSilentLosesItsTaskIsNotConvictedAndGetsNothingAccepted() {
        gpu("a").fakes(LAST_STEP).answers(ReplayTask.class, (a, task) -> {
            a.die();
            throw new IllegalStateException("gone");
        });
        gpus("b", "c");

        JobStatus result = sim.runClean(job(3));

        assertThat(Events.of(result).all(Event.TaskLost.class))
                .map(lost -> lost.host().value())
                .containsExactly("a");
        assertThat(sim.owner.refereed).isEmpty();
    }

    @Test
    void verifierThatFallsSilentIsNotConvictedAndItsSilenceClearsNobody() {
        gpu("a").fakes(LAST_STEP).replaysFalsely(LAST_STEP);
        Set<HostName> silent = new HashSet<>();
        for (String name : List.of("b", "c", "d")) {
            gpu(name)
                    .holdsBack(
                            ReplayTask.class,
                            task -> task.work().segments() > 2
                                    && (silent.isEmpty()
                                            ? silent.add(new HostName(name))
                                            : silent.contains(new HostName(name))));
        }

        JobStatus result = sim.runClean(job(4), "a");

        assertThat(Events.of(result).all(Event.TaskLost.class))
                .map(Event.TaskLost::host)
                .containsExactly(Iterables.getOnlyElement(silent));
        assertThat(sim.owner.refereed).map(Assignment::steps).containsExactly(1);
    }

    @Test
    void falseEncodingTakesNoStepAtAll() {
        gpu("a").fakes((work, segment) -> segment == work.segments());
        gpus("b", "c");

        JobStatus result = sim.runClean(JOB.formatted(3, FULL, 1, 100, ", 'codec': 'int8'"), "a");

        assertThat(offences(result)).containsExactly(Offence.Kind.FALSE_ENCODING);
        assertThat(sim.owner.refereed).isEmpty();
    }

    @Test
    void hostsReviewWhatAConvictHadGotThrough() {
        // The first verifier of round 2 is an accomplice, for that once.
        BiPredicate<ShardRound, Integer> fromRoundTwo = LAST_STEP.and((work, segment) -> work.round() > 1);
        gpu("a").fakes(fromRoundTwo).replaysFalsely(fromRoundTwo);
        Set<TaskId> covered = new HashSet<>();
        for (String name : List.of("b", "c", "d")) {
            gpu(name).answers(ReplayTask.class, (host, task) -> {
                boolean covers = task.work().round() == 2 && covered.isEmpty() && covered.add(task.id());
                return host.replaysFalsely(LAST_STEP.and((work, segment) -> covers))
                        .replay(task);
            });
        }

        JobStatus result = sim.runClean(JOB.formatted(4, FULL, 3, 100, ""), "a");

        assertThat(Events.of(result).all(Event.RolledBack.class))
                .map(Event.RolledBack::round)
                .containsExactly(2);
        assertThat(sim.owner.refereed).map(Assignment::steps).containsExactly(1);
    }

    @Test
    void valuesThatAreNotFiniteAndClaimedFaultsDoNotSetTheRefereeToARound() {
        gpu("a").fails(TrainTask.class, FailureType.JOB_FAULT.failure("no such kernel"));
        gpu("b").cheats().declares(end -> new Boundary(end.index(), end.weights(), end.optimizer(), Double.NaN));
        gpus("c", "d");

        sim.runClean(job(4), "b");

        assertThat(sim.owner.refereed).isEmpty();
    }

    @Test
    void modelThatDoesNotRepeatItselfFailsTheJobAndConvictsNobody() {
        AtomicInteger runs = new AtomicInteger();
        sim.owner.refereeReaches =
                end -> new Boundary(end.index(), Examples.hash("run " + runs.incrementAndGet()), end.optimizer(), 1);
        for (String name : List.of("a", "b", "c")) {
            gpu(name).replaysFalsely((work, segment) -> segment == 0 && runs.incrementAndGet() % 2 == 1);
        }

        JobStatus result = sim.start(job(3)).result();

        assertThat(result.error()).contains("gives other bits");
        assertThat(result.convictions()).isEmpty();
    }

    @Test
    void accomplicesCannotHaveTheModelBlamed() {
        // The verifier lies and falls silent, and the trainer contradicts itself on purpose.
        gpu("a").replaysFalsely((work, segment) -> true);
        Set<HostName> first = new HashSet<>();
        for (FakeHost host : List.of(gpu("b"), gpu("c"), gpu("d"))) {
            host.replaysFalsely((work, segment) -> first.isEmpty() ? first.add(host.name) : first.contains(host.name))
                    .holdsBack(
                            ReplayTask.class,
                            task -> first.contains(host.name) && task.work().segments() > 2);
        }

        sim.runClean(job(4), "a");

        assertThat(sim.owner.refereed).isEmpty();
    }

    @Test
    void trueStatesWithANormThatIsNotFiniteCostTheTask() {
        gpu("a").declares(end -> new Boundary(end.index(), end.weights(), end.optimizer(), Double.NaN));
        gpus("b", "c");

        assertThat(Events.of(sim.runClean(job(3))).all(Event.TaskLost.class))
                .map(lost -> lost.host().value())
                .containsExactly("a");
        assertThat(sim.owner.refereed).isEmpty();
    }

    @Test
    void verifierCanMakeTheAgreedCheckpointWithinASample() {
        // Most segments are drawn, so the first false one that is replayed mostly lies within a stretch.
        gpu("a").fakes((work, segment) -> segment >= 7).fails(ReplayTask.class, new IllegalStateException("no"));
        gpus("b", "c");

        JobStatus result = sim.runClean(JOB.formatted(3, "{'segments': 20, 'checks': 15}", 1, 100, ""));

        assertThat(Events.of(result).all(Event.TaskLost.class))
                .map(lost -> lost.host().value())
                .containsOnly("a");
    }

    @Test
    void stagedDisputeEarnsNothing() {
        String priced = JOB.formatted(4, FULL, 1, 100, ", 'pay': {'creditsPerTflop': 1e9}");
        gpus("a", "b", "c", "d");
        SimulatedJob plain = sim.start(priced);
        plain.deposit(new Funding(100_000, "plain"));
        long usual = plain.cleanResult().ledger().paid().get(sim.host("a").name);
        Set<HostName> first = new HashSet<>();
        for (FakeHost host : List.of(gpu("b"), gpu("c"), gpu("d"))) {
            host.replaysFalsely(LAST_STEP.and(
                            (work, segment) -> first.isEmpty() ? first.add(host.name) : first.contains(host.name)))
                    .holdsBack(
                            ReplayTask.class,
                            task -> first.contains(host.name) && task.work().segments() > 2);
        }

        SimulatedJob staged = sim.start(priced);
        staged.deposit(new Funding(100_000, "staged"));

        assertThat(staged.cleanResult().ledger().paid())
                .containsEntry(sim.host("a").name, usual)
                .doesNotContainKeys(Iterables.getOnlyElement(first));
        assertThat(sim.host("a").received(ReplayTask.class)).hasSize(2);
    }

    @Test
    void refereeReplaysWhereNoOtherHostIsThere() {
        gpus("a");

        assertThat(sim.runClean(job(1)).verification().verified()).isTrue();
        assertThat(sim.owner.refereed).map(Assignment::steps).containsExactly(100);
    }

    private static String job(int hosts) {
        return JOB.formatted(hosts, FULL, 1, 100, "");
    }

    private static List<Offence.Kind> offences(JobStatus result) {
        return result.convictions().stream()
                .map(conviction -> conviction.offence().kind())
                .toList();
    }

    private FakeHost gpu(String name) {
        return sim.host(name).computesOn("cuda", "cpu");
    }

    private void gpus(String... names) {
        Stream.of(names).forEach(this::gpu);
    }
}
