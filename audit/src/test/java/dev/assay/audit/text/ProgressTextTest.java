package dev.assay.audit.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Payments;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProgressTextTest {
    @Test
    void oneRoundWithATimeoutDoesNotSkewTheTimeLeft() {
        JobStatus job = job("TRAINING", 30, 2, 2);

        assertThat(ProgressText.round(job, 3))
                .isEqualTo("round 3/100  accuracy 50.00%  loss 1.0000  2.0 s  1 host  about 3 min 14 s left");
        assertThat(ProgressText.live(job)).endsWith("] round 4/100  about 3 min 14 s left  a training");
    }

    @Test
    void lastRoundOfAJobThatStoppedEarlyHasNoTimeLeft() {
        assertThat(ProgressText.round(job("STOPPED", 2, 2), 2)).doesNotContain("left");
    }

    @Test
    void commandToPasteQuotesTheJobsId() {
        JobStatus job = JobStatus.unprepared(
                new JobKey("it's $(odd)", "run"), JobState.AWAITING_FUNDS, null, Payments.running(0, Map.of(), 7));

        assertThat(ProgressText.live(job)).endsWith("assay credits deposit 'it'\\''s $(odd)' 7");
    }

    private static JobStatus job(String state, double... seconds) {
        ObjectNode job = Json.MAPPER
                .createObjectNode()
                .put("state", state)
                .put("round", seconds.length)
                .put("plannedRounds", 100);
        job.putObject("ledger");
        job.putArray("shards").addObject().put("stage", "TRAINING").put("host", "a");
        for (int round = 1; round <= seconds.length; round++) {
            job.withArrayProperty("rounds")
                    .addObject()
                    .put("round", round)
                    .put("accuracy", 0.5)
                    .put("loss", 1)
                    .put("seconds", seconds[round - 1])
                    .putObject("traffic")
                    .putObject("a");
        }
        return Json.MAPPER.convertValue(job, JobStatus.class);
    }
}
