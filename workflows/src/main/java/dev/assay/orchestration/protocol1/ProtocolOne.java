package dev.assay.orchestration.protocol1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.orchestration.job.JobEstimate;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.orchestration.payload.Converter;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verify;
import io.temporal.api.workflowservice.v1.ListOpenWorkflowExecutionsRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.workflow.SignalMethod;
import org.jspecify.annotations.Nullable;

/** The way into protocol 1, for the one class that dispatches by protocol. */
public final class ProtocolOne {
    static final int NUMBER = 1;

    private ProtocolOne() {}

    /** Tells a job to give up its round, and to go on under today's rules from the last one that it finished. */
    public interface CarryOver {
        @SignalMethod
        void carryOver();
    }

    public static TrainingJob training(@Nullable JsonNode input, @Nullable JsonNode carried) {
        return new TrainingJobWorkflowV1(input, Converter.read(carried, CarriedV1.class));
    }

    public static JobEstimate estimate() {
        return new JobEstimateWorkflowV1();
    }

    public static InferenceJob inference() {
        return new InferenceJobWorkflowV1();
    }

    /** What a run handed to the next, in today's form. A run of protocol 1 named no protocol, and kept no spec. */
    public static @Nullable JsonNode upgrade(@Nullable JsonNode input, @Nullable JsonNode carried) {
        return carried instanceof ObjectNode state && !state.has("protocol")
                ? state.deepCopy().put("protocol", NUMBER).set("job", Json.MAPPER.valueToTree(job(input)))
                : carried;
    }

    /** Signals each running job whose history has no protocol marker among its first events. */
    public static void carryOver(WorkflowClient client) {
        var request = ListOpenWorkflowExecutionsRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace());
        do {
            var page = client.getWorkflowServiceStubs().blockingStub().listOpenWorkflowExecutions(request.build());
            page.getExecutionsList().stream()
                    .filter(run -> run.getType().getName().equals(TrainingJob.TYPE))
                    .forEach(run -> carryOver(client, run.getExecution().getWorkflowId()));
            request.setNextPageToken(page.getNextPageToken());
        } while (!request.getNextPageToken().isEmpty());
    }

    private static void carryOver(WorkflowClient client, String id) {
        // A run that has not begun will begin under today's rules.
        boolean isOld = client.streamHistory(id)
                .filter(event ->
                        event.hasMarkerRecordedEventAttributes() || event.hasActivityTaskScheduledEventAttributes())
                .findFirst()
                .filter(first -> !first.getMarkerRecordedEventAttributes()
                        .getMarkerName()
                        .equals("Version"))
                .isPresent();
        try {
            if (isOld) {
                client.newUntypedWorkflowStub(id).signal("carryOver");
            }
        } catch (WorkflowNotFoundException e) {
            // It has just ended.
        }
    }

    /** The job file as protocol 1 read it. When a default changes, its old value has to be put in here. */
    static JobSpec job(@Nullable JsonNode input) {
        JobSpec job = JobParser.parse(input);
        Verify verify = job.verify();
        return verify.segments() == Verify.AUTO
                ? job.with(verify.with(20, verify.checks() == Verify.AUTO ? 2 : verify.checks()))
                : job;
    }
}
