package dev.assay.orchestration.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Payments;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DetailsTest {
    private static final String HOSTILE = "` ![x](http://127.0.0.1/x) <img src=x>\n# `` [y](z)";

    @Test
    void whatUsersAndHostsWroteStaysInsideCode() throws Exception {
        ObjectNode input = (ObjectNode) Json.MAPPER.readTree("{\"data\": {\"path\": \"x\"}, \"model\": {}}");
        JobSpec job = JobParser.parse(input.put("name", HOSTILE.replace('\n', ' ')));
        JobStatus status = JobStatus.unprepared(
                new JobKey("id", "run"),
                JobState.FAILED,
                HOSTILE,
                List.of(new JobStatus.Note(1, HOSTILE)),
                Payments.running(0, Map.of(), 0));

        String details = Details.of(job, status);

        assertThat(details).contains("**FAILED**", "![x](http://127.0.0.1/x)");
        assertThat(details.replaceAll("`[^`\n]+`", "")).doesNotContain("`", "[", "<", "#", "http");
    }

    @Test
    void jobThatLacksCreditsSaysHowMany() {
        JobStatus status = JobStatus.unprepared(
                new JobKey("id", "run"), JobState.AWAITING_FUNDS, null, Payments.running(5, Map.of(), 65));

        assertThat(Details.of(null, status)).startsWith("**AWAITING_FUNDS**").contains("65 more credits");
    }
}
