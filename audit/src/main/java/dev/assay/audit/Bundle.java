package dev.assay.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.PublicIdentity;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.history.v1.History;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The evidence of a job, or of a request for predictions.
 *
 * @param hosts the public keys of every host that the job admitted
 * @param result the job's result, as its owner states it
 * @param histories one for each run of the workflow, in order, each followed by those of its groups of shards
 * @param repetition the evidence of the job by which {@code assay verify} repeated this one, if it has
 */
public record Bundle(
        PublicIdentity owner,
        Map<HostName, PublicIdentity> hosts,
        JsonNode result,
        List<History> histories,
        @Nullable Bundle repetition) {
    public Bundle(PublicIdentity owner, Map<HostName, PublicIdentity> hosts, JsonNode result, List<History> histories) {
        this(owner, hosts, result, histories, null);
    }

    public Bundle repeatedBy(Bundle second) {
        return new Bundle(owner, hosts, result, histories, second);
    }

    public static Bundle of(PublicIdentity owner, JobStatus result, List<History> histories) {
        return new Bundle(owner, Evidence.admittedHosts(RunHistory.all(histories)), Trees.of(result), histories);
    }

    public static Bundle of(PublicIdentity owner, RequestStatus result, History history) {
        List<History> histories = List.of(history);
        return new Bundle(owner, Evidence.admittedHosts(RunHistory.all(histories)), Trees.of(result), histories);
    }

    /** By the history, which the owner signed. */
    public boolean isRequest() {
        return !histories.isEmpty()
                && histories.get(0).getEventsCount() > 0
                && histories
                        .get(0)
                        .getEvents(0)
                        .getWorkflowExecutionStartedEventAttributes()
                        .getWorkflowType()
                        .getName()
                        .equals(InferenceJob.TYPE);
    }

    JobStatus status() {
        return result(JobStatus.class, "job");
    }

    RequestStatus requestStatus() {
        return result(RequestStatus.class, "request");
    }

    private <T> T result(Class<T> type, String subject) {
        try {
            return Json.MAPPER.convertValue(result, type);
        } catch (IllegalArgumentException e) {
            throw new AuditException("result.json", "it is not a " + subject + "'s result");
        }
    }
}
