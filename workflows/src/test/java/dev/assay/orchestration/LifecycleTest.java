package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.orchestration.activity.HostActivities.OpenTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.archive.JobIndex;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.HashTraining;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.Examples;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.host.Leased;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.Finish;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.work.Assignment;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifecycleTest {
    private static final String ENDLESS = "{'training': {'rounds': 5000}}";

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void jobWithNoHostWaitsAndSaysSoThenTrainsWhenOneComes() {
        SimulatedJob job = sim.start("{}");
        sim.runFor(Duration.ofMinutes(5));
        assertThat(job.status().state()).isEqualTo(JobState.AWAITING_HOSTS);

        sim.hosts("late");

        assertThat(job.cleanResult().estimate().tflops()).isPositive();
    }

    @Test
    void stopKeepsTheModelOfTheRoundsThatWereFinished() {
        List<FakeHost> hosts = List.of(sim.host("a"), sim.host("b"));
        SimulatedJob job = sim.start(ENDLESS);
        job.await(status -> status.round() == 1);

        job.stop();

        assertThat(job.cleanResult(JobState.STOPPED).modelRound()).isEqualTo(2);
        assertThat(hosts).allMatch(FakeHost::isFree);
    }

    @Test
    void stopEndsAJobThatIsWaitingForHosts() {
        SimulatedJob job = sim.start("{}");

        job.stop();

        assertThat(job.result().state()).isEqualTo(JobState.STOPPED);
    }

    @Test
    void cancelFreesAHostInTheMiddleOfATask() {
        FakeHost host = sim.host("a")
                .holdsBack(TrainTask.class, task -> task.id().job().id().equals("job-1"));
        SimulatedJob job = sim.start("{}");
        sim.runUntil(() -> !host.received(TrainTask.class).isEmpty());

        job.cancel();

        assertThat(job.result().state()).isEqualTo(JobState.CANCELLED);
        assertThat(host.isFree()).isTrue();
        sim.runClean("{}");
    }

    @Test
    void targetAccuracyEndsTheJobEarly() {
        sim.hosts("a");
        sim.owner.loss = round -> round < 3 ? 0.2 : 0.1;

        JobStatus result = sim.runClean("{'training': {'rounds': 50, 'targetAccuracy': 0.85}}");

        assertThat(result.finish()).isEqualTo(Finish.TARGET_ACCURACY);
        assertThat(result.round()).isEqualTo(3);
    }

    @Test
    void earlyStopDeliversTheBestRoundAfterARollbackAndInALaterRun() {
        sim.host("a").fakes((work, segment) -> work.round() == 1).answers(TrainTask.class, (a, task) -> {
            if (task.work().round() == 3) {
                a.declares(boundary -> CheatsTest.withNorm(boundary, -1));
            }
            return a.train(task);
        });
        sim.hosts("b");
        sim.owner.loss = round -> round == 3 ? 0.1 : 1.0 / round;
        SimulatedJob job = sim.start(
                "{'hosts': {'min': 2}, 'shards': 2, 'verify': {'mode': 'none'}, 'training': {'rounds': 40, 'earlyStopping': {'patience': 2}}}");
        job.await(status -> status.rollbacks() == 1 && status.round() == 3);

        job.fillHistory();

        JobStatus result = job.cleanResult("a");
        assertThat(job.runs()).isEqualTo(2);
        assertThat(result.rollbacks()).isOne();
        assertThat(result.finish()).isEqualTo(Finish.EARLY_STOPPING);
        assertThat(result.round()).isEqualTo(5);
        assertThat(result.modelRound()).isEqualTo(3);
        assertThat(result.loss()).isEqualTo(0.1).isEqualTo(((Metrics.Regression) result.metrics()).rmse());
    }

    @Test
    void bestRoundThatTheStoreHasLostIsTrainedAgain() {
        sim.hosts("a");
        sim.owner.loss = round -> round == 0 ? 1 : round / 10.0;
        SimulatedJob job = sim.start("{'shards': 1, 'training': {'keep': 'best'}}");
        Sealed best = job.await(status -> status.round() == 1).stored().weights();
        job.await(status -> status.round() == 2);

        sim.store.remove(best.blob());

        JobStatus result = job.cleanResult();
        assertThat(result.modelRound()).isOne();
        assertThat(Events.of(result).all(Event.RolledBack.class))
                .containsExactly(new Event.RolledBack(1, Event.RolledBack.Cause.WEIGHTS_LOST, null));
    }

    @Test
    void jobThatNamesItsHostsUsesNoOther() {
        FakeHost other = sim.host("a").cheats();
        sim.hosts("b");

        sim.runClean("{'hosts': {'only': ['b']}}");

        assertThat(other.received(Leased.class)).isEmpty();
    }

    @Test
    void jobsThatShareHostsAllComplete() {
        sim.hosts("a", "b");

        Stream.of("{}", "{'shards': 2}", "{'training': {'rounds': 1}}")
                .map(sim::start)
                .toList()
                .forEach(SimulatedJob::cleanResult);
    }

    @Test
    void uploadsCheckpointsAndGrantsAreFreedAndTheModelStays() {
        sim.hosts("a", "b");

        sim.runClean("{'hosts': {'min': 2}, 'codec': 'fp16'}");

        assertThat(sim.host("a").received(OpenTask.class)).isNotEmpty();
        assertThat(List.of(HashTraining.Update.class, Boundary.class, Assignment.class))
                .allSatisfy(kind -> assertThat(sim.store.all(kind)).isEmpty());
    }

    @Test
    void manyShardsGiveTheHonestModelToo() {
        sim.hosts("a", "b", "c", "d");

        assertThat(sim.runClean("{'shards': 13, 'training': {'rounds': 1}}")
                        .verification()
                        .coverage())
                .isEqualTo(new Coverage(0, 13, 0));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'trainng': {}} | trainng: unknown key. Did you mean 'training'?",
                "{'training': {'rounds': 'ten'}} | training.rounds: expected a whole number",
                "{'shards': 0} | shards: expected a whole number from 1"
            })
    void badJobFailsAtOnceInTheWordsOfTheParser(String mistake, String message) {
        long started = sim.now();

        JobStatus result = sim.start(mistake).result();

        assertThat(result.state()).isEqualTo(JobState.FAILED);
        assertThat(result.error()).startsWith(message);
        assertThatThrownBy(() -> JobParser.parse(sim.input(mistake))).hasMessage(result.error());
        assertThat(sim.now()).isEqualTo(started);
    }

    @Test
    void jobWithNoInputIsRefused() {
        assertThat(sim.start(Json.MAPPER.nullNode()).result().error()).startsWith("data: is missing");
    }

    @Test
    void indexKeepsEveryJobWhenItMovesOldOnesToTheStore() {
        sim.start("JobIndex", JobIndex.ID, JobIndex.Listing.EMPTY);
        JobIndex index = sim.client.newWorkflowStub(JobIndex.class, JobIndex.ID);
        var ending = new JobEntry.Ending(JobState.COMPLETED, 1, null, null, Examples.UPLOAD);
        List<JobEntry> entries = IntStream.range(0, 260)
                .mapToObj(
                        number -> new JobEntry(new JobKey("job-" + number, "run"), number, number == 0 ? null : ending))
                .toList();

        entries.forEach(entry -> sim.send(() -> index.record(entry)));
        sim.runUntil(() -> sim.runs(JobIndex.ID).size() == 2);

        JobIndex.Listing listing = index.listing();
        assertThat(listing.recent()).as("a job that runs is not moved").startsWith(entries.get(0));
        assertThat(listing.pages()).hasSize(1);
        assertThat(Stream.concat(
                        listing.recent().stream(),
                        Stream.of(sim.store
                                .get(listing.pages().get(0), JobEntry[].class)
                                .orElseThrow())))
                .containsExactlyInAnyOrderElementsOf(entries);
    }

    @Test
    void roundInALongHistoryIsNotGivenUpWhenAConvictsShardIsTrainedAgain() {
        FakeHost cheat = sim.host("a");
        cheat.declares(
                boundary -> cheat.received(TrainTask.class).size() == 2 ? CheatsTest.withNorm(boundary, -1) : boundary);
        FakeHost honest = sim.host("b").holdsBack(TrainTask.class, task -> true);
        SimulatedJob job = sim.start("{'hosts': {'min': 2}, 'verify': {'mode': 'none'}, 'training': {'rounds': 1}}");
        job.await(status -> !status.convictions().isEmpty());
        job.fillHistory();
        job.fillHistory();

        honest.holdsBack(TrainTask.class, task -> false);

        job.cleanResult("a");
        assertThat(honest.received(TrainTask.class)).as("each shard once").hasSize(3);
    }
}
