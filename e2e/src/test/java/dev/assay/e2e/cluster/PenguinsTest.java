package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.client.home.Home;
import dev.assay.client.job.Jobs;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.JobFile;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PenguinsTest extends ProtocolTest {
    @Test
    void exampleAsShippedReachesNinetyFivePercent() throws IOException {
        JobFile file = new JobFile(Path.of("../examples/penguins/job.yaml"));
        cluster.honest("a");

        ObjectNode input;
        try (CheckedJob job = new CheckedJob(new Home(folder), file, file.dataPath(), false)) {
            input = (ObjectNode) job.pack(cluster.vault);
        }
        // Replays take time, and change no weight.
        input.putObject("verify").put("mode", "none");

        JobStatus result = Jobs.awaitEnd(cluster.jobs, cluster.start(input)).result();

        assertThat(result.state()).as(Json.pretty(result)).isEqualTo(JobState.COMPLETED);
        assertThat(result.accuracy()).isGreaterThanOrEqualTo(0.95);
    }
}
