package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.client.job.Jobs;
import dev.assay.crypto.Sha256;
import dev.assay.executor.drill.Drill;
import dev.assay.orchestration.archive.JobIndex;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import io.temporal.client.WorkflowStub;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifecycleTest extends ProtocolTest {
    private static final String ENDLESS = "{'training': {'rounds': 5000}}";

    @Test
    void jobWithNoHostWaitsAndSaysSoThenTrainsWhenOneComes() throws Exception {
        JobEntry job = cluster.start("{}");
        cluster.awaitStatus(job, status -> status.state() == JobState.AWAITING_HOSTS);

        cluster.honest("late");

        assertThat(cluster.requireClean(cluster.result(job), "{}").estimate().tflops())
                .isPositive();
    }

    @Test
    void stopKeepsTheModelOfTheRoundsThatWereFinished() throws Exception {
        cluster.honest("a", "b");
        JobEntry job = cluster.start(ENDLESS);
        cluster.awaitStatus(job, status -> status.round() >= 1);

        cluster.workflow(job).stop();

        JobStatus result = cluster.result(job);
        assertThat(result.state()).isEqualTo(JobState.STOPPED);
        assertThat(result.weightsSha256())
                .isEqualTo(cluster.cleanHash("{'training': {'rounds': " + result.round() + "}}"));
        assertThat(Sha256.of(cluster.vault.open(result.stored().weights(), Purpose.WEIGHTS)))
                .isEqualTo(result.weightsSha256());
        assertThat(cluster.isFree("a") && cluster.isFree("b")).isTrue();
    }

    @Test
    void stopEndsAJobThatIsWaitingForHosts() throws Exception {
        JobEntry job = cluster.start("{}");
        cluster.workflow(job).stop();

        assertThat(cluster.result(job).state()).isEqualTo(JobState.STOPPED);
    }

    @Test
    void cancelFreesAHostInTheMiddleOfATaskAndClearsItsCheckpoints() throws Exception {
        cluster.honest("a");
        JobEntry job = cluster.start("{'training': {'epochsPerRound': 10000}, 'verify': {'segments': 1000}}");
        Path shelf = cluster.folder.resolve("a/checkpoints");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> Files.exists(shelf) && shelf.toFile().list().length > 0);

        WorkflowStub.fromTyped(cluster.workflow(job)).cancel();

        assertThat(cluster.result(job).state()).isEqualTo(JobState.CANCELLED);
        assertThat(cluster.isFree("a")).isTrue();
        assertThat(shelf).isEmptyDirectory();
        cluster.runClean("{}");
    }

    @Test
    void terminatedJobIsArchivedAsFailed() throws Exception {
        JobEntry job = cluster.start("{}");
        cluster.awaitStatus(job, status -> status.state() == JobState.AWAITING_HOSTS);

        WorkflowStub.fromTyped(cluster.workflow(job)).terminate("enough");

        assertThat(Jobs.awaitEnd(cluster.jobs, job).result().error()).contains("terminated");
    }

    @Test
    void targetAccuracyEndsTheJobEarly() throws Exception {
        cluster.honest("a");

        JobStatus result = cluster.run("{'training': {'rounds': 50, 'targetAccuracy': 0.85}}");

        assertThat(result.state()).isEqualTo(JobState.COMPLETED);
        assertThat(result.rounds())
                .filteredOn(round -> round.accuracy() >= 0.85)
                .containsExactly(result.rounds().get(result.round() - 1));
    }

    @Test
    void jobThatNamesItsHostsUsesNoOther() throws Exception {
        cluster.drill("a", Drill.LAZY);
        cluster.honest("b");

        JobEntry job = cluster.start("{'hosts': {'only': ['b']}}");

        cluster.requireClean(cluster.result(job), "{}");
        assertThat(cluster.bundle(job).hosts()).containsOnlyKeys(new HostName("b"));
    }

    @Test
    void jobsThatShareHostsAllComplete() throws Exception {
        cluster.honest("a", "b");
        List<String> changes = List.of("{}", "{'shards': 2}", "{'training': {'rounds': 1}}");
        List<JobEntry> jobs =
                List.of(cluster.start(changes.get(0)), cluster.start(changes.get(1)), cluster.start(changes.get(2)));

        for (int job = 0; job < jobs.size(); job++) {
            cluster.requireClean(cluster.result(jobs.get(job)), changes.get(job));
        }
        assertThat(cluster.jobs.all())
                .extracting(entry -> entry.job().id())
                .containsExactlyInAnyOrder("test-1", "test-2", "test-3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'trainng': {}} | trainng: unknown key. Did you mean 'training'?",
                "{'training': {'rounds': 'ten'}} | training.rounds: expected a whole number",
                "{'shards': 0} | shards: expected a whole number from 1",
                "{'model': {'layers': [{'linear': 7}]}} | model.layers[4]",
                "{'model': {'executor': 'dlj'}} | model.executor: unknown executor 'dlj'. Did you mean 'djl'?"
            })
    void badJobFailsAtOnceInTheWordsOfTheCli(String mistake, String message) throws Exception {
        JsonNode input = Json.MAPPER.readerForUpdating(cluster.input("{}")).readValue(mistake.replace('\'', '"'));

        JobStatus result = cluster.result(cluster.start(input));

        assertThat(result.state()).isEqualTo(JobState.FAILED);
        assertThat(result.error()).startsWith(message);
        assertThatThrownBy(() -> cluster.input(mistake)).hasMessageEndingWith(result.error());
    }

    @Test
    void inputThatWasNotPackedForThisJobIsRefused() throws Exception {
        ObjectNode unpacked = cluster.input("{}");
        unpacked.withObjectProperty("data").remove("packed");

        assertThat(cluster.result(cluster.start(unpacked)).error()).contains("data.packed: is missing", "assay check");
        assertThat(cluster.result(cluster.start(cluster.input("{}").put("shards", 2)))
                        .error())
                .contains("packed for 3");
        assertThat(cluster.result(cluster.start(Json.MAPPER.nullNode())).error())
                .startsWith("data: is missing");
    }

    @Test
    void indexKeepsEveryJobWhenItMovesOldOnesToTheStore() throws Exception {
        JobEntry first = cluster.start(Json.MAPPER.nullNode());
        Jobs.awaitEnd(cluster.jobs, first);
        JobEntry.Ending ending = cluster.jobs.all().get(0).ending();
        JobIndex index = cluster.client.newWorkflowStub(JobIndex.class, JobIndex.ID);

        int recorded = 1;
        while (recorded % 50 != 0 || index.listing().pages().isEmpty()) {
            index.record(new JobEntry(new JobKey("old-" + recorded, "run-" + recorded), recorded, ending));
            recorded++;
        }

        assertThat(cluster.jobs.all()).hasSize(recorded).doesNotHaveDuplicates();
        assertThat(cluster.jobs.find("old-1")).isPresent();
    }
}
