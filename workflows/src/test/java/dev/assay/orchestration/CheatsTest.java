package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.assay.orchestration.activity.HostActivities.OpenTask;
import dev.assay.orchestration.activity.HostActivities.Opened;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.Replayed;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.activity.HostActivities.Trained;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.HashTraining;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.Examples;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.host.Acceptance;
import dev.assay.workflow.host.Offer;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Odds;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.verification.Suspicion;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.TaskId;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheatsTest {
    private static final String THREE_HOSTS = "{'hosts': {'min': 3}, 'training': {'rounds': 1}}";
    private static final String UNSAMPLED =
            "{'hosts': {'min': 3}, 'training': {'rounds': 1}, 'verify': {'rate': 1e-12}}";
    private static final String UNVERIFIED =
            "{'hosts': {'min': 3}, 'training': {'rounds': 2}, 'verify': {'mode': 'none'}}";

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void falseWorkIsCaughtByItsDrawAndTrainedAgain() {
        sim.host("a").cheats();
        sim.hosts("b", "c");

        JobStatus result = sim.runClean("{'hosts': {'min': 3}}", "a");

        assertThat(result.convictions())
                .extracting(Conviction::round, Conviction::shard)
                .containsExactly(tuple(1, 0));
        assertThat(result.reassignments()).isOne();
        assertThat(result.rollbacks()).isZero();
    }

    @Test
    void cheatThatRefusesToOpenIsReplayedInFullAndConvicted() {
        sim.host("a").cheats().fails(OpenTask.class, new IllegalStateException("no"));
        sim.hosts("b", "c");

        // Five of ten segments leave one draw in 252 that needs no opening, and that one convicts too.
        JobStatus result =
                sim.runClean("{'hosts': {'min': 3}, 'training': {'rounds': 1}, 'verify': {'checks': 5}}", "a");

        assertThat(result.convictions().get(0).round()).isOne();
        assertThat(result.reassignments()).isOne();
    }

    @Test
    void honestHostThatCannotOpenIsNotConvicted() {
        for (String name : List.of("a", "b", "c")) {
            sim.host(name).fails(OpenTask.class, new IllegalStateException("no"));
        }

        JobStatus result = sim.runClean("{'hosts': {'min': 3}, 'training': {'rounds': 1}, 'verify': {'checks': 5}}");

        assertThat(Events.of(result).all(Event.ReplayedInFull.class))
                .map(Event.ReplayedInFull::suspicion)
                .containsOnly(Suspicion.NOT_OPENED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void openingOfTooFewCheckpointsOrOfOthersCountsAsNone(boolean tooFew) {
        sim.host("a")
                .answers(
                        OpenTask.class,
                        (a, task) -> new Opened(Collections.nCopies(
                                tooFew ? 0 : task.boundaries().size(), Examples.UPLOAD)));
        sim.hosts("b", "c");

        JobStatus result = sim.runClean(
                "{'hosts': {'min': 3}, 'training': {'rounds': 1}, 'verify': {'segments': 30, 'checks': 15}}");

        assertThat(Events.of(result).firstLossOf("a").cause()).isEqualTo(TaskLoss.Cause.NOT_OPENED);
        assertThat(Events.of(result).suspicionsOf("a")).containsExactly(Suspicion.NOT_OPENED);
    }

    @Test
    void honestCommitmentWithAForgedUploadIsConvicted() {
        sim.host("a").uploads(update -> update.withWeights(Examples.hash("untrained")));
        sim.hosts("b", "c");

        assertThat(Events.of(sim.runClean(THREE_HOSTS, "a")).offenceOf("a").kind())
                .isEqualTo(Offence.Kind.FALSE_UPLOAD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sample", "full"})
    void honestTrainingWithAForgedEncodingIsConvicted(String mode) {
        sim.host("a").fakes((work, segment) -> segment == work.segments());
        sim.hosts("b", "c");

        JobStatus result = sim.runClean(
                "{'hosts': {'min': 3}, 'codec': 'int8', 'training': {'rounds': 1}, 'verify': {'mode': '" + mode + "'}}",
                "a");

        assertThat(Events.of(result).offenceOf("a"))
                .isEqualTo(
                        mode.equals("full")
                                ? new Offence(Offence.Kind.FALSE_SEGMENT, 10, null)
                                : Offence.of(Offence.Kind.FALSE_ENCODING));
    }

    @Test
    void nanInOneSegmentIsConvictedEvenWithoutSampling() {
        sim.host("a").declares(boundary -> boundary.index() == 4 ? withNorm(boundary, Double.NaN) : boundary);
        sim.hosts("b", "c");

        sim.runClean(UNVERIFIED, "a");
    }

    @Test
    void nanHiddenBehindFiniteNormsIsConvicted() {
        sim.host("a").cheats().uploads(update -> update.measuring(Double.NaN, 0, 1));
        sim.hosts("b", "c");

        sim.runClean(UNSAMPLED, "a");
    }

    @Test
    void normsThatCannotAddUpToTheUpdateAreConvicted() {
        sim.host("a").declares(boundary -> withNorm(boundary, 1e-6));
        sim.hosts("b", "c");

        assertThat(Events.of(sim.runClean(UNSAMPLED, "a")).offenceOf("a").kind())
                .isEqualTo(Offence.Kind.NORMS_TOO_SMALL);
    }

    @ParameterizedTest
    @CsvSource({"UNUSUAL_NORM, 0, 0, 1", "OPPOSED, 1, -1, 1", "WORSE_LOSS, 1, 0, 9"})
    void screensCatchWhatTheDrawPassesOver(Suspicion suspicion, double norm, double cosine, double loss) {
        sim.host("a").cheats().uploads(update -> update.measuring(norm, cosine, loss));
        sim.hosts("b", "c");

        assertThat(Events.of(sim.runClean(UNSAMPLED, "a")).suspicionsOf("a")).containsExactly(suspicion);
    }

    @Test
    void honestUpdateThatStandsOutCostsAFullReplayAndNoConviction() {
        sim.host("a").uploads(update -> update.measuring(9, 0, 1));
        sim.hosts("b", "c");

        assertThat(sim.runClean(UNSAMPLED).verification().coverage()).isEqualTo(new Coverage(1, 0, 2));
    }

    @Test
    void falseUpdateThatRuinsTheAggregateConvictsItsTrainerAndDoesNotFailTheJob() {
        sim.host("a").cheats().uploads(update -> update.measuring(1, 0, Double.NaN));
        sim.hosts("b", "c");

        sim.runClean(UNVERIFIED, "a");
    }

    @Test
    void twoColludingVerifiersCannotFrameAThirdHost() {
        sim.hosts("a");
        for (String name : List.of("b", "c")) {
            sim.host(name).answers(ReplayTask.class, CheatsTest::lie);
        }

        JobStatus result = sim.runClean("{'shards': 1, 'hosts': {'min': 3}, 'verify': {'verifiers': 2}}", "b", "c");

        assertThat(result.convictions())
                .map(conviction -> conviction.offence().kind())
                .containsOnly(Offence.Kind.FALSE_REPLAY);
        assertThat(result.reassignments()).isZero();
    }

    @Test
    void verifierThatAnswersForOtherSegmentsIsConvicted() {
        sim.hosts("a");
        sim.host("b").answers(ReplayTask.class, (b, task) -> signed(b, task, List.of()));

        JobStatus result = sim.runClean("{'shards': 1, 'hosts': {'min': 2}}", "b");

        assertThat(Events.of(result).offenceOf("b").kind()).isEqualTo(Offence.Kind.WRONG_SEGMENTS_REPLAYED);
    }

    @Test
    void secondVerifierCatchesATrainerAndTheAccompliceThatVouchesForIt() {
        vouchFor(sim.host("a").cheats(), sim.host("b"));
        sim.hosts("c");

        sim.runClean("{'shards': 1, 'hosts': {'min': 3}, 'verify': {'verifiers': 2}}", "a", "b");
    }

    @Test
    void workThatAnAccompliceVouchedForIsUndoneWhenTheAccompliceIsBanned() {
        vouchFor(sim.host("a").cheats(), sim.host("b"));
        SimulatedJob job = sim.start("{'shards': 1, 'hosts': {'min': 2}}");
        job.await(status -> status.round() == 1);

        job.tellOfBan(sim.host("b"));
        job.await(status -> status.rollbacks() > 0);
        sim.hosts("c");

        assertThat(Events.of(job.cleanResult("a")).all(Event.RolledBack.class))
                .containsExactly(new Event.RolledBack(1, Event.RolledBack.Cause.CONVICTION, sim.host("b").name));
    }

    @Test
    void checkpointThatBreaksItsVerifierConvictsTheTrainerAlone() {
        sim.host("a").declares(CheatsTest::unloadable);
        sim.hosts("b", "c");

        JobStatus result =
                sim.runClean("{'shards': 1, 'hosts': {'min': 3}, 'verify': {'checks': 1, 'segments': 80}}", "a");

        assertThat(Events.of(result).losses()).isEmpty();
    }

    @Test
    void falseRoundThatSlippedThroughIsRolledBackOnALaterConvictionInALaterRun() {
        // Sixteen rounds of twelve shards fill a page of the lineage, which the next run has to load to go back.
        FakeHost a = sim.host("a").fakes((work, segment) -> work.round() == 1);
        sim.hosts("b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l");
        SimulatedJob job = sim.start(
                "{'shards': 12, 'hosts': {'min': 12}, 'verify': {'mode': 'none', 'segments': 2}, 'training': {'rounds': 99}}");
        job.await(status -> status.round() == 15);
        job.fillHistory();
        sim.runUntil(() -> job.runs() == 2);
        assertThat(sim.store.all(RoundRecord[].class)).hasSize(1);

        a.declares(boundary -> withNorm(boundary, -1));
        job.await(status -> status.rollbacks() == 1 && status.round() == 1);
        job.stop();

        JobStatus result = job.cleanResult(JobState.STOPPED, "a");
        assertThat(result.rollbacks()).isOne();
        assertThat(Events.of(result).all(Event.RolledBack.class))
                .containsExactly(new Event.RolledBack(1, Event.RolledBack.Cause.CONVICTION, a.name));
    }

    @Test
    void falseRoundThatMakesTheNextOneFailIsRolledBack() {
        sim.host("a").cheats();
        sim.hosts("b");
        sim.owner.loss = round -> round == 2 && sim.owner.banned.isEmpty() ? Double.NaN : 0.5;
        SimulatedJob job = sim.start("{'shards': 1, 'hosts': {'min': 2}, 'verify': {'mode': 'none'}}");
        job.await(status -> status.round() == 1);

        sim.host("a").fakes((work, segment) -> false);

        assertThat(Events.of(job.cleanResult("a")).all(Event.RolledBack.class))
                .containsExactly(new Event.RolledBack(1, Event.RolledBack.Cause.NEXT_ROUND_FAILED, null));
    }

    @Test
    void convictedHostGetsNoWorkInTheNextJobUntilTheBanIsLifted() {
        FakeHost cheat = sim.host("a").cheats();
        sim.hosts("b", "c");
        String job = "{'hosts': {'min': %d}, 'training': {'rounds': 1}}";

        sim.runClean(job.formatted(3), "a");
        assertThat(sim.owner.banned).containsExactly(cheat.name);
        assertThat(Events.of(sim.runClean(job.formatted(2))).refusals()).isEqualTo(Map.of("a", Objection.Cause.RECORD));
        sim.owner.banned.clear();
        sim.runClean(job.formatted(3), "a");
    }

    @Test
    void impostorThatAnswersOffersUnderAnHonestNameDoesNotEvictItsBearer() {
        FakeHost bearer = sim.host("a");
        FakeHost impostor = sim.host("impostor")
                .answers(Offer.class, (host, offer) -> Acceptance.sign(bearer.name, host.identity, offer.lease()));
        SimulatedJob job = sim.start("{'hosts': {'min': 2}, 'training': {'rounds': 1}}");

        job.await(status -> !Events.of(status).all(Event.Impostor.class).isEmpty()
                && !status.hosts().isEmpty());
        impostor.die();
        sim.runFor(Duration.ofSeconds(1));
        assertThat(bearer.isFree()).isFalse();
        sim.hosts("b");

        assertThat(Events.of(job.cleanResult()).losses()).isEmpty();
    }

    @Test
    void banFromAnotherJobDropsTheHostAndUndoesItsFalseWork() {
        FakeHost cheat = sim.host("a").cheats();
        sim.hosts("b", "c");
        SimulatedJob job = sim.start(UNVERIFIED);
        job.await(status -> status.round() == 1);

        job.tellOfBan(cheat);

        assertThat(job.cleanResult("a").rollbacks()).isOne();
        assertThat(cheat.received(TrainTask.class)).hasSize(2);
    }

    @Test
    void banFromAnotherJobLeavesTrueWorkStanding() {
        sim.hosts("a", "b", "c");
        SimulatedJob job = sim.start(UNVERIFIED);
        job.await(status -> status.round() == 1);

        job.tellOfBan(sim.host("a"));

        assertThat(job.cleanResult().rollbacks()).isZero();
        assertThat(sim.host("a").received(TrainTask.class)).hasSize(2);
    }

    @Test
    void resultSignedForAnotherTaskCostsTheTaskAndConvictsNobody() {
        sim.host("a").answers(TrainTask.class, (a, task) -> {
            Commitment honest = a.train(task).commitment();
            TaskId other = new TaskId(task.id().job(), 1, 0, 999);
            return new Trained(Commitment.sign(a.identity, other, honest.boundaries(), honest.upload()), 0);
        });
        sim.hosts("b", "c");

        assertThat(Events.of(sim.runClean(THREE_HOSTS)).firstLossOf("a").cause())
                .isEqualTo(TaskLoss.Cause.MALFORMED);
    }

    @Test
    void resultSignedWithAnotherKeyCostsTheTaskAndConvictsNobody() {
        sim.host("a").answers(TrainTask.class, (a, task) -> sim.host("b").train(task));
        sim.hosts("b", "c");

        assertThat(Events.of(sim.runClean(THREE_HOSTS)).firstLossOf("a").cause())
                .isEqualTo(TaskLoss.Cause.MALFORMED);
    }

    @Test
    void unverifiedWorkIsMarkedAndTheOddsAreStated() {
        sim.hosts("a");

        JobStatus.Verification none =
                sim.runClean("{'verify': {'mode': 'none'}}").verification();
        JobStatus.Verification sampled = sim.runClean("{}").verification();
        JobStatus.Verification full =
                sim.runClean("{'verify': {'mode': 'full'}}").verification();

        assertThat(none.verified()).isFalse();
        assertThat(none.coverage()).isEqualTo(new Coverage(0, 0, 9));
        assertThat(none.odds()).isEqualTo(new Odds(0, 0, 0));
        assertThat(sampled.verified()).isTrue();
        assertThat(sampled.odds().oneSegment()).isEqualTo(0.2);
        assertThat(full.coverage()).isEqualTo(new Coverage(9, 0, 0));
        assertThat(full.odds()).isEqualTo(new Odds(1, 1, 1));
    }

    static Replayed lie(FakeHost verifier, ReplayTask task) {
        return signed(
                verifier,
                task,
                verifier.replay(task).replay().boundaries().stream()
                        .map(truth -> new Boundary(
                                truth.index(), Examples.hash("lie"), truth.optimizer(), truth.norm(), truth.sketches()))
                        .toList());
    }

    static Boundary unloadable(Boundary boundary) {
        return new Boundary(boundary.index(), boundary.weights(), HashTraining.UNLOADABLE, boundary.norm());
    }

    static Boundary withNorm(Boundary boundary, double norm) {
        return new Boundary(boundary.index(), boundary.weights(), boundary.optimizer(), norm);
    }

    /** Has the accomplice answer each replay with whatever the trainer last committed to. */
    static void vouchFor(FakeHost trainer, FakeHost accomplice) {
        AtomicReference<Commitment> shared = new AtomicReference<>();
        trainer.answers(TrainTask.class, (host, task) -> {
            Trained trained = host.train(task);
            shared.set(trained.commitment());
            return trained;
        });
        accomplice.answers(
                ReplayTask.class,
                (host, task) -> signed(
                        host,
                        task,
                        task.ranges().stream()
                                .flatMapToInt(SegmentRange::reached)
                                .mapToObj(shared.get().boundaries()::get)
                                .map(end -> task.sketchSeed() == null
                                        ? end
                                        : end.withSketches(HashTraining.sketches(task.sketchSeed(), end)))
                                .toList()));
    }

    private static Replayed signed(FakeHost verifier, ReplayTask task, List<Boundary> boundaries) {
        return new Replayed(Replay.sign(verifier.identity, task.id(), boundaries), 0);
    }
}
