package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.executor.Evaluation;
import dev.assay.orchestration.activity.HostActivities.ScoreTask;
import dev.assay.orchestration.activity.HostActivities.Scored;
import dev.assay.orchestration.activity.HostActivities.SurveyTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.Examples;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.host.Leased;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SitesTest {
    private final RuntimeException refusal = FailureType.JOB_FAULT.failure("it will not");

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void sitesTrainTheirOwnRowsUnverifiedAndNoOtherHostTakesPart() {
        sites("a", "b", "c");
        FakeHost outsider = sim.host("outsider");

        JobStatus result = sim.startAtSites("{}").cleanResult();

        assertThat(outsider.received(Leased.class)).isEmpty();
        assertThat(result.verification().verified()).isFalse();
        assertThat(result.tradeOffs().get(0)).contains("unverified", "self-reported");
        assertThat(result.federation().sites())
                .hasSize(3)
                .allSatisfy(site -> assertThat(site.testLoss()).isPositive());
        assertThat(result.rounds()).flatMap(RoundStatus::sites).hasSize(9);
    }

    @Test
    void scoresCountAsTheirSitesRowsDo() {
        sim.host("a")
                .holdsRows(300)
                .answers(ScoreTask.class, (a, task) -> new Scored(null, new Evaluation(10, 10, 0), 0));
        sim.host("b")
                .holdsRows(100)
                .answers(ScoreTask.class, (b, task) -> new Scored(null, new Evaluation(10, 0, 10), 0));

        JobStatus result = sim.startAtSites("{'training': {'rounds': 1}}").cleanResult();

        assertThat(result.accuracy()).isEqualTo(0.75);
        assertThat(result.loss()).isEqualTo(0.25);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'all'", "{'quorum': 1}"})
    void siteThatDropsOutIsLeftOutAndComesBackAndWhenAllStopTheJobFails(String sync) {
        SimulatedJob job = sim.startAtSites(
                "{'training': {'rounds': 5000, 'stepsPerRound': 200}, 'hosts': {'min': 2}, 'timeouts': {'site': '2s', 'heartbeat': '3s'}, 'sync': "
                        + sync + "}");
        assertThat(Events.of(job.await(JobState.AWAITING_HOSTS)).all(Event.AwaitingSites.class))
                .containsExactly(new Event.AwaitingSites("rows", List.of(), 2));

        sites("a", "b");
        awaitRoundOf(job, 2);
        sim.host("b").die();
        awaitRoundOf(job, 1);
        sim.host("b").restart();
        awaitRoundOf(job, 2);
        sim.host("a").die();
        sim.host("b").die();

        JobStatus result = job.result();
        assertThat(result.state()).isEqualTo(JobState.FAILED);
        assertThat(result.error()).contains("all sites have stopped");
    }

    @Test
    void stopEndsAJobThatIsWaitingForItsSites() {
        SimulatedJob job = sim.startAtSites("{}");
        job.await(JobState.AWAITING_HOSTS);

        job.stop();

        assertThat(job.result().state()).isEqualTo(JobState.STOPPED);
    }

    @Test
    void siteThatCannotReadItsRowsAsAskedHasTheJobRefusedUnlessItIsLeftOut() {
        sites("a", "odd");
        sim.host("odd").fails(SurveyTask.class, refusal);

        JobStatus refused = sim.startAtSites("{}").result();
        JobStatus chosen = sim.startAtSites("{'hosts': {'only': ['a']}}").cleanResult();

        assertThat(refused.state()).isEqualTo(JobState.FAILED);
        assertThat(refused.error()).contains("odd", "it will not", "hosts.only");
        assertThat(chosen.federation().sites()).map(site -> site.host().value()).containsExactly("a");
    }

    @Test
    void siteWhoseTrainingFailsIsLeftOutAndTooFewForTheQuorumFailTheJob() {
        sites("a", "b");
        sim.host("b").fails(TrainTask.class, refusal);

        JobStatus without = sim.startAtSites("{'training': {'rounds': 1}}").cleanResult();
        JobStatus tooFew = sim.startAtSites("{'sync': {'quorum': 2}}").result();

        assertThat(without.rounds().get(0).included())
                .map(update -> update.host().value())
                .containsExactly("a");
        assertThat(tooFew.state()).isEqualTo(JobState.FAILED);
        assertThat(tooFew.error()).contains("the quorum is 2", "it will not");
    }

    @Test
    void siteThatBreaksTheProtocolIsConvictedAndTheOthersGoOn() {
        sites("a", "b");
        sim.host("b").uploads(update -> update.withWeights(Examples.hash("other")));

        assertThat(sim.startAtSites("{}").cleanResult("b").rounds())
                .flatMap(RoundStatus::included)
                .map(update -> update.host().value())
                .containsOnly("a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void siteThatSpoilsItsScoresNeitherFailsNorStallsTheJob(boolean hangs) {
        sites("a", "liar");
        // In the first case the liar is the only one in the round.
        sim.host("a").holdsBack(TrainTask.class, task -> !hangs);
        sim.host("liar").fails(ScoreTask.class, refusal).holdsBack(ScoreTask.class, task -> hangs && !task.test());

        JobStatus result = sim.startAtSites("{'training': {'rounds': 1}, 'hosts': {'min': 2}, 'sync': "
                        + (hangs ? "'all'}" : "{'quorum': 1}}"))
                .cleanResult();

        assertThat(result.rounds().get(0).sites())
                .map(score -> score.host().value())
                .containsExactly("a");
        assertThat(Events.of(result).losses()).doesNotContain(TaskLoss.Cause.DEADLINE);
    }

    @Test
    void modelThatNoSiteCanScoreFailsTheJob() {
        sim.host("a").holdsRows(100).fails(ScoreTask.class, refusal);

        assertThat(sim.startAtSites("{}").result().error()).contains("on every site", "it will not");
    }

    private void sites(String... names) {
        Stream.of(names).forEach(name -> sim.host(name).holdsRows(480));
    }

    private static void awaitRoundOf(SimulatedJob job, int sites) {
        job.await(status -> status.round() > 0
                && status.rounds().get(status.round() - 1).included().size() == sites);
    }
}
