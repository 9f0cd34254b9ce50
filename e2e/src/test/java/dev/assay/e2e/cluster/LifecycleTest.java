package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.client.job.Jobs;
import dev.assay.orchestration.archive.JobIndex;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import io.temporal.client.WorkflowStub;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LifecycleTest extends ProtocolTest {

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
        cluster.runClean(ONE_ROUND);
    }

    @Test
    void terminatedJobIsArchivedAsFailed() throws Exception {
        JobEntry job = cluster.start("{}");
        cluster.awaitStatus(job, status -> status.state() == JobState.AWAITING_HOSTS);

        WorkflowStub.fromTyped(cluster.workflow(job)).terminate("enough");

        assertThat(Jobs.awaitEnd(cluster.jobs, job).result().error()).contains("terminated");
    }

    @Test
    void jobsThatShareHostsAllComplete() throws Exception {
        cluster.honest("a", "b");
        List<JobEntry> jobs = List.of(
                cluster.start("{'training': {'rounds': 50, 'targetAccuracy': 0.85}}"),
                cluster.start("{'shards': 2, 'training': {'rounds': 1}}"),
                cluster.start(ONE_ROUND));

        JobStatus targeted = jobs.stream().map(cluster::cleanResult).toList().get(0);

        assertThat(targeted.rounds())
                .filteredOn(round -> round.accuracy() >= 0.85)
                .containsExactly(targeted.rounds().get(targeted.round() - 1));
        assertThat(cluster.jobs.all())
                .extracting(entry -> entry.job().id())
                .containsExactlyInAnyOrder("test-1", "test-2", "test-3");
    }

    @Test
    void badJobFailsAtOnceInTheWordsOfTheCli() throws Exception {
        Map<String, String> mistakes = Map.of(
                "{'trainng': {}}", "trainng: unknown key. Did you mean 'training'?",
                "{'training': {'rounds': 'ten'}}", "training.rounds: expected a whole number",
                "{'shards': 0}", "shards: expected a whole number from 1",
                "{'model': {'layers': [{'linear': 7}]}}", "model.layers[4]",
                "{'model': {'executor': 'dlj'}}", "model.executor: unknown executor 'dlj'. Did you mean 'djl'?");
        ObjectNode sound = cluster.input("{}");

        for (String mistake : mistakes.keySet()) {
            JsonNode input = Json.MAPPER.readerForUpdating(sound.deepCopy()).readValue(mistake.replace('\'', '"'));
            JobStatus result = cluster.result(cluster.start(input));

            assertThat(result.state()).isEqualTo(JobState.FAILED);
            assertThat(result.error()).startsWith(mistakes.get(mistake));
            assertThatThrownBy(() -> cluster.input(mistake)).hasMessageEndingWith(result.error());
        }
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
