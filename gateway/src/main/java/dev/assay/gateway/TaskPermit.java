package dev.assay.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Durations;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueResponse;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a task allows its host. It travels inside the task's token, so the gateway need remember nothing.
 *
 * @param token Temporal's own, which is unsigned and names no queue
 * @param brief whether its answer has to be a short message
 * @param grant the blob that the task names, which in turn names all that it reads
 * @param uploads how many blobs it may store, each of up to {@code uploadBytes}
 * @param silenceMillis how long Temporal waits for a heartbeat
 */
record TaskPermit(
        String token,
        boolean brief,
        @Nullable JobKey job,
        @Nullable BlobRef grant,
        int uploads,
        long uploadBytes,
        long deadlineEpochMillis,
        long silenceMillis) {
    // An upload is as large as the weights that it started from; the inspection deals with one that is a little off.
    private static final int MARGIN_BYTES = 64 << 10;

    /** The fields that tasks have in common. */
    private record Task(
            @Nullable Lease lease,
            @Nullable Sealed grant,
            @Nullable List<Integer> boundaries,
            @Nullable Long uploadBytes,
            @Nullable JsonNode work) {

        boolean keepsState() {
            return work != null && work.at("/recipe/model/optimizer/keepState").asBoolean();
        }
    }

    static TaskPermit of(PollActivityTaskQueueResponse polled, long nowEpochMillis) {
        Task task = Json.parse(polled.getInput().getPayloads(0).getData().toByteArray(), Task.class);
        String type = polled.getActivityType().getName();
        long modelBytes = task.lease == null ? 0 : task.lease.modelBytes();
        int checkpoints =
                task.boundaries != null ? task.boundaries.size() : type.equals("Train") && task.keepsState() ? 1 : 0;
        long resultBytes = Objects.requireNonNullElse(task.uploadBytes, modelBytes + MARGIN_BYTES);
        return new TaskPermit(
                Base64.getEncoder().encodeToString(polled.getTaskToken().toByteArray()),
                type.equals("Predict") || (task.grant == null && task.boundaries == null),
                task.lease == null ? null : task.lease.job(),
                task.grant == null ? null : task.grant.blob(),
                checkpoints + (type.equals("Train") || task.uploadBytes != null ? 1 : 0),
                checkpoints == 0 ? resultBytes : Math.max(resultBytes, Lease.largestCheckpoint(modelBytes)),
                nowEpochMillis + Durations.toMillis(polled.getStartToCloseTimeout()),
                Durations.toMillis(polled.getHeartbeatTimeout()));
    }

    ByteString temporalToken() {
        return ByteString.copyFrom(Base64.getDecoder().decode(token));
    }
}
