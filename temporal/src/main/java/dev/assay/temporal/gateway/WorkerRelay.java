package dev.assay.temporal.gateway;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import dev.assay.temporal.wire.Limits;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Queues;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.enums.v1.NamespaceState;
import io.temporal.api.enums.v1.TaskQueueKind;
import io.temporal.api.failure.v1.ApplicationFailureInfo;
import io.temporal.api.failure.v1.Failure;
import io.temporal.api.namespace.v1.NamespaceInfo;
import io.temporal.api.taskqueue.v1.TaskQueue;
import io.temporal.api.workflowservice.v1.DescribeNamespaceResponse;
import io.temporal.api.workflowservice.v1.GetSystemInfoResponse;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueRequest;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueResponse;
import io.temporal.api.workflowservice.v1.RecordActivityTaskHeartbeatRequest;
import io.temporal.api.workflowservice.v1.RecordActivityTaskHeartbeatResponse;
import io.temporal.api.workflowservice.v1.RecordWorkerHeartbeatResponse;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCanceledRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCanceledResponse;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCompletedRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCompletedResponse;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedResponse;
import io.temporal.api.workflowservice.v1.ShutdownWorkerResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc.WorkflowServiceBlockingStub;
import io.temporal.client.WorkflowClient;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Passes on the calls of an activity worker. Each request is built afresh from the few fields that a host may choose,
 * so that no other field, nor one that Temporal gains later, gets through.
 */
final class WorkerRelay {
    // Temporal holds a poll for a minute, and the SDK gives up after seventy seconds.
    private static final Duration LONGEST_WAIT_FOR_A_TURN = Duration.ofSeconds(5);
    private static final Pattern OFFER_QUEUE = Pattern.compile(Queues.OFFERS_PREFIX + "[^/]{1,100}");

    private final WorkflowClient client;
    private final TaskTokens tokens;
    private final Members members;
    private final Clock clock;

    WorkerRelay(WorkflowClient client, TaskTokens tokens, Members members, Clock clock) {
        this.client = client;
        this.tokens = tokens;
        this.members = members;
        this.clock = clock;
    }

    ServerServiceDefinition service() {
        NamespaceInfo namespace = NamespaceInfo.newBuilder()
                .setName("default")
                .setState(NamespaceState.NAMESPACE_STATE_REGISTERED)
                .build();
        return ServerServiceDefinition.builder(WorkflowServiceGrpc.SERVICE_NAME)
                .addMethod(WorkflowServiceGrpc.getPollActivityTaskQueueMethod(), Calls.unary(this::poll))
                .addMethod(WorkflowServiceGrpc.getRecordActivityTaskHeartbeatMethod(), Calls.unary(this::heartbeat))
                .addMethod(WorkflowServiceGrpc.getRespondActivityTaskCompletedMethod(), Calls.unary(this::complete))
                .addMethod(WorkflowServiceGrpc.getRespondActivityTaskFailedMethod(), Calls.unary(this::fail))
                .addMethod(WorkflowServiceGrpc.getRespondActivityTaskCanceledMethod(), Calls.unary(this::cancel))
                // A worker makes these too. Temporal's answers would tell of the owner's server, so it is not asked.
                .addMethod(
                        WorkflowServiceGrpc.getGetSystemInfoMethod(),
                        always(GetSystemInfoResponse.getDefaultInstance()))
                .addMethod(
                        WorkflowServiceGrpc.getDescribeNamespaceMethod(),
                        always(DescribeNamespaceResponse.newBuilder()
                                .setNamespaceInfo(namespace)
                                .build()))
                .addMethod(
                        WorkflowServiceGrpc.getRecordWorkerHeartbeatMethod(),
                        always(RecordWorkerHeartbeatResponse.getDefaultInstance()))
                .addMethod(
                        WorkflowServiceGrpc.getShutdownWorkerMethod(),
                        always(ShutdownWorkerResponse.getDefaultInstance()))
                .build();
    }

    private PollActivityTaskQueueResponse poll(Caller host, PollActivityTaskQueueRequest request) {
        String queue = request.getTaskQueue().getName();
        if (queue.equals(host.name().queue())) {
            return deliver(host, take(host.name(), queue));
        }
        if (!OFFER_QUEUE.matcher(queue).matches()) {
            throw Status.PERMISSION_DENIED
                    .withDescription(host.name() + " may poll its own queue and the offer queues, and no other")
                    .asRuntimeException();
        }
        if (!awaitTurn(host)) {
            return PollActivityTaskQueueResponse.getDefaultInstance();
        }
        try (Context.CancellableContext only = host.quota().offers().poll(queue)) {
            Context outer = only.attach();
            try {
                PollActivityTaskQueueResponse offer = take(host.name(), queue);
                if (!offer.getTaskToken().isEmpty()) {
                    host.quota().offers().delivered(offer.getTaskToken());
                }
                return deliver(host, offer);
            } finally {
                only.detach(outer);
            }
        }
    }

    private boolean awaitTurn(Caller host) {
        Deadline deadline = Deadline.after(LONGEST_WAIT_FOR_A_TURN.toMillis(), TimeUnit.MILLISECONDS);
        while (!deadline.isExpired() && !Context.current().isCancelled()) {
            if (host.quota().offers().isDue() && standing(host).ban() == null) {
                return true;
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
        return false;
    }

    private PollActivityTaskQueueResponse take(HostName host, String queue) {
        return ask(temporal -> temporal.pollActivityTaskQueue(PollActivityTaskQueueRequest.newBuilder()
                .setNamespace(namespace())
                .setIdentity(host.value())
                .setTaskQueue(TaskQueue.newBuilder().setName(queue).setKind(TaskQueueKind.TASK_QUEUE_KIND_NORMAL))
                .build()));
    }

    private PollActivityTaskQueueResponse deliver(Caller host, PollActivityTaskQueueResponse task) {
        if (task.getTaskToken().isEmpty()) {
            return task;
        }
        // A poll may be a minute old by now.
        if (members.find(host.name(), host.certificate())
                .map(HostStanding::revoked)
                .orElse(true)) {
            giveUp(host.name(), task.getTaskToken());
            throw Members.revoked(host.name());
        }
        Ticket ticket = Ticket.of(task, clock.millis());
        if (ticket.job() != null) {
            host.quota().running().put(task.getTaskToken(), true);
        }
        return task.toBuilder().setTaskToken(tokens.wrap(host, ticket)).build();
    }

    private RecordActivityTaskHeartbeatResponse heartbeat(Caller host, RecordActivityTaskHeartbeatRequest request) {
        Ticket ticket = tokens.unwrap(host, request.getTaskToken());
        requireShort(request.getDetails(), "a heartbeat");
        if (ticket.job() != null) {
            host.quota().running().put(ticket.temporalToken(), true);
        }
        var beat = RecordActivityTaskHeartbeatRequest.newBuilder()
                .setNamespace(namespace())
                .setIdentity(host.name().value())
                .setTaskToken(ticket.temporalToken());
        // Details end up in the history of a task that times out, and only a host's presence has any.
        RecordActivityTaskHeartbeatResponse answer = ask(temporal -> temporal.recordActivityTaskHeartbeat(
                (ticket.job() == null && request.hasDetails() ? beat.setDetails(request.getDetails()) : beat).build()));
        if (ticket.job() == null && answer.getCancelRequested()) {
            // A record cancels its host's presence when it has news, such as a revocation.
            members.forget(host.name());
        }
        return answer;
    }

    private RespondActivityTaskCompletedResponse complete(Caller host, RespondActivityTaskCompletedRequest request) {
        Ticket ticket = tokens.unwrap(host, request.getTaskToken());
        // A workflow reads the first payload alone, so any other would only fill its history.
        if (request.getResult().getPayloadsCount() > 1) {
            throw Status.INVALID_ARGUMENT
                    .withDescription("an answer is one payload")
                    .asRuntimeException();
        }
        if (ticket.brief()) {
            requireShort(request.getResult(), "this answer");
        }
        ended(host, ticket);
        var answer = RespondActivityTaskCompletedRequest.newBuilder()
                .setNamespace(namespace())
                .setIdentity(host.name().value())
                .setTaskToken(ticket.temporalToken());
        return ask(temporal -> temporal.respondActivityTaskCompleted(
                (request.hasResult() ? answer.setResult(request.getResult()) : answer).build()));
    }

    private RespondActivityTaskFailedResponse fail(Caller host, RespondActivityTaskFailedRequest request) {
        Ticket ticket = tokens.unwrap(host, request.getTaskToken());
        ended(host, ticket);
        Failure failure = request.getFailure();
        return fail(
                host.name(),
                ticket.temporalToken(),
                failure.getApplicationFailureInfo().getType(),
                failure.getMessage());
    }

    /** Without causes, stack traces or a say in retries: a declined offer must pass on to the next host at once. */
    private RespondActivityTaskFailedResponse fail(HostName host, ByteString token, String type, String message) {
        return ask(temporal -> temporal.respondActivityTaskFailed(RespondActivityTaskFailedRequest.newBuilder()
                .setNamespace(namespace())
                .setIdentity(host.value())
                .setTaskToken(token)
                .setFailure(Failure.newBuilder()
                        .setMessage(Ascii.truncate(message, Limits.FAILURE_CHARACTERS, "..."))
                        .setApplicationFailureInfo(
                                ApplicationFailureInfo.newBuilder().setType(Ascii.truncate(type, 100, ""))))
                .build()));
    }

    private RespondActivityTaskCanceledResponse cancel(Caller host, RespondActivityTaskCanceledRequest request) {
        Ticket ticket = tokens.unwrap(host, request.getTaskToken());
        ended(host, ticket);
        return ask(temporal -> temporal.respondActivityTaskCanceled(RespondActivityTaskCanceledRequest.newBuilder()
                .setNamespace(namespace())
                .setIdentity(host.name().value())
                .setTaskToken(ticket.temporalToken())
                .build()));
    }

    /** Fails the tasks that a revoked host has, so that its jobs need not wait for their timeouts. */
    void giveUpAll(HostName host, Quota quota) {
        Set<ByteString> running = quota.running().asMap().keySet();
        List.copyOf(running).stream().filter(running::remove).forEach(token -> giveUp(host, token));
    }

    /** Fails each task that is sent to a revoked host, for as long as they come. Its jobs may still be holding it. */
    void turnAway(HostName host, BooleanSupplier stillRevoked) {
        while (stillRevoked.getAsBoolean()) {
            ByteString token = take(host, host.queue()).getTaskToken();
            if (token.isEmpty()) {
                return;
            }
            giveUp(host, token);
        }
    }

    private void giveUp(HostName host, ByteString token) {
        try {
            fail(host, token, "Revoked", "the owner has revoked it");
        } catch (StatusRuntimeException e) {
            // The task has ended, or will time out.
        }
    }

    private static void ended(Caller host, Ticket ticket) {
        host.quota().offers().answered(ticket.temporalToken());
        host.quota().running().invalidate(ticket.temporalToken());
    }

    private HostStanding standing(Caller host) {
        return members.find(host.name(), host.certificate()).orElseThrow(() -> Members.revoked(host.name()));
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

    private static void requireShort(Payloads payloads, String what) {
        if (payloads.getSerializedSize() > Limits.SHORT_MESSAGE_BYTES) {
            throw Status.INVALID_ARGUMENT
                    .withDescription(what + " may have " + Limits.SHORT_MESSAGE_BYTES + " bytes")
                    .asRuntimeException();
        }
    }

    private static <Q, A> ServerCallHandler<Q, A> always(A answer) {
        return Calls.unary((host, request) -> answer);
    }
}
