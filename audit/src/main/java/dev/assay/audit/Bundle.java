package dev.assay.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.PublicIdentity;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.history.v1.History;
import java.util.List;
import java.util.Map;

/**
 * A job's evidence.
 *
 * @param hosts the public keys of every host that the job admitted
 * @param result the job's result, as its owner states it
 * @param histories one for each run of the workflow, in order
 */
public record Bundle(
        PublicIdentity owner, Map<HostName, PublicIdentity> hosts, JsonNode result, List<History> histories) {
    public static Bundle of(PublicIdentity owner, JobStatus result, List<History> histories) {
        return new Bundle(owner, Evidence.admittedHosts(RunHistory.all(histories)), Trees.of(result), histories);
    }

    JobStatus status() {
        try {
            return Json.MAPPER.convertValue(result, JobStatus.class);
        } catch (IllegalArgumentException e) {
            throw new AuditException("result.json", "it is not a job's result");
        }
    }
}
