package dev.assay.gateway;

import com.google.common.base.Ascii;
import com.google.protobuf.ByteString;
import dev.assay.gateway.wire.GatewayLimits;
import dev.assay.workflow.message.HostName;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.enums.v1.TaskQueueKind;
import io.temporal.api.failure.v1.ApplicationFailureInfo;
import io.temporal.api.failure.v1.Failure;
import io.temporal.api.taskqueue.v1.TaskQueue;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueRequest;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueResponse;
import io.temporal.api.workflowservice.v1.RecordActivityTaskHeartbeatRequest;
import io.temporal.api.workflowservice.v1.RecordActivityTaskHeartbeatResponse;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCanceledRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCanceledResponse;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCompletedRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCompletedResponse;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc.WorkflowServiceBlockingStub;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Temporal's task queues, called in a host's name. Each request is built afresh from the few fields that a host may
 * choose, so that no other field, nor one that Temporal gains later, gets through.
 */
class TaskQueues {
    static final Duration LONGEST_POLL = Duration.ofSeconds(70);

    private final WorkflowClient client;

    TaskQueues(WorkflowClient client) {
        this.client = client;
    }

    PollActivityTaskQueueResponse take(HostName host, String queue) {
        return take(host, queue, LONGEST_POLL);
    }

    /** Temporal ends the poll by itself just before the limit, or after a minute. */
    PollActivityTaskQueueResponse take(HostName host, String queue, Duration limit) {
        return ask(temporal -> temporal.withDeadlineAfter(limit.toMillis(), TimeUnit.MILLISECONDS)
                .pollActivityTaskQueue(PollActivityTaskQueueRequest.newBuilder()
                        .setNamespace(namespace())
                        .setIdentity(host.value())
                        .setTaskQueue(
                                TaskQueue.newBuilder().setName(queue).setKind(TaskQueueKind.TASK_QUEUE_KIND_NORMAL))
                        .build()));
    }

    RecordActivityTaskHeartbeatResponse heartbeat(HostName host, ByteString token, @Nullable Payloads details) {
        var beat = RecordActivityTaskHeartbeatRequest.newBuilder()
                .setNamespace(namespace())
                .setIdentity(host.value())
                .setTaskToken(token);
        return ask(temporal ->
                temporal.recordActivityTaskHeartbeat((details == null ? beat : beat.setDetails(details)).build()));
    }

    RespondActivityTaskCompletedResponse complete(HostName host, ByteString token, @Nullable Payloads result) {
        var answer = RespondActivityTaskCompletedRequest.newBuilder()
                .setNamespace(namespace())
                .setIdentity(host.value())
                .setTaskToken(token);
        return ask(temporal ->
                temporal.respondActivityTaskCompleted((result == null ? answer : answer.setResult(result)).build()));
    }

    /** Without causes, stack traces or a say in retries: a declined offer must pass on to the next host at once. */
    RespondActivityTaskFailedResponse fail(HostName host, ByteString token, String type, String message) {
        return ask(temporal -> temporal.respondActivityTaskFailed(RespondActivityTaskFailedRequest.newBuilder()
                .setNamespace(namespace())
                .setIdentity(host.value())
                .setTaskToken(token)
                .setFailure(Failure.newBuilder()
                        .setMessage(Ascii.truncate(message, GatewayLimits.FAILURE_CHARACTERS, "..."))
                        .setApplicationFailureInfo(
                                ApplicationFailureInfo.newBuilder().setType(Ascii.truncate(type, 100, ""))))
                .build()));
    }

    RespondActivityTaskCanceledResponse cancel(HostName host, ByteString token) {
        return ask(temporal -> temporal.respondActivityTaskCanceled(RespondActivityTaskCanceledRequest.newBuilder()
                .setNamespace(namespace())
                .setIdentity(host.value())
                .setTaskToken(token)
                .build()));
    }

    /** Fails a task of a revoked host. */
    void giveUp(HostName host, ByteString token) {
        end(host, token, "Revoked", "the owner has revoked it");
    }

    void end(HostName host, ByteString token, String type, String why) {
        try {
            fail(host, token, type, why);
        } catch (StatusRuntimeException e) {
            // The task has ended, or will time out.
        }
    }

    private <A> A ask(Function<WorkflowServiceBlockingStub, A> call) {
        try {
            return call.apply(client.getWorkflowServiceStubs().blockingStub());
        } catch (StatusRuntimeException e) {
            // The worker acts on the code. The words can name the owner's server, and its credentials are not the
            // host's.
            Status.Code code = e.getStatus().getCode();
            boolean ours = code == Status.Code.UNAUTHENTICATED || code == Status.Code.PERMISSION_DENIED;
            throw (ours ? Status.UNAVAILABLE : Status.fromCode(code))
                    .withDescription(
                            code == Status.Code.NOT_FOUND ? "the task has ended" : "Temporal did not take the call")
                    .asRuntimeException();
        }
    }

    private String namespace() {
        return client.getOptions().getNamespace();
    }
}
