package dev.assay.gateway;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.activities.registry.ResetRuns;
import dev.assay.gateway.wire.GatewayLimits;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.Queues;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.enums.v1.NamespaceState;
import io.temporal.api.failure.v1.Failure;
import io.temporal.api.namespace.v1.NamespaceInfo;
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
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Serves the calls of an activity worker: it checks what a host may ask, and passes that on to {@link TaskQueues}. */
final class WorkerRelay {
    // Temporal holds a poll for a minute, and the SDK gives up after seventy seconds.
    private static final Duration LONGEST_WAIT_FOR_A_TURN = Duration.ofSeconds(5);
    private static final Pattern OFFER_QUEUE = Pattern.compile(Queues.OFFERS_PREFIX + "[^/]{1,100}");

    private final TaskQueues queues;
    private final TaskTokens tokens;
    private final HostStandings standings;
    private final ResetRuns resets;

    private final PresenceRelay presence;
    private final PollRations polls;

    WorkerRelay(
            TaskQueues queues,
            TaskTokens tokens,
            HostStandings standings,
            ResetRuns resets,
            PresenceRelay presence,
            PollRations polls) {
        this.presence = presence;
        this.polls = polls;
        this.resets = resets;
        this.queues = queues;
        this.tokens = tokens;
        this.standings = standings;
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
        try {
            return poll(host, request.getTaskQueue().getName());
        } catch (InterruptedException e) {
            throw Status.UNAVAILABLE.withDescription("the gateway is stopping").asRuntimeException();
        }
    }

    private PollActivityTaskQueueResponse poll(Caller host, String queue) throws InterruptedException {
        if (queue.equals(host.name().queue())) {
            return deliver(host, polls.own(host.name(), limit -> queues.take(host.name(), queue, limit)));
        }
        if (!OFFER_QUEUE.matcher(queue).matches()) {
            throw Calls.denied(host.name() + " may poll its own queue and the offer queues, and no other");
        }
        if (!awaitTurn(host)) {
            return PollActivityTaskQueueResponse.getDefaultInstance();
        }
        try (Context.CancellableContext only = host.quota().offers().poll(queue)) {
            Context outer = only.attach();
            try {
                PollActivityTaskQueueResponse offer =
                        polls.offers(queue, limit -> queues.take(host.name(), queue, limit));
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
            if (host.quota().offers().isDue() && standings.standing(host, false).ban() == null) {
                return true;
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
        return false;
    }

    private PollActivityTaskQueueResponse deliver(Caller host, PollActivityTaskQueueResponse task) {
        if (task.getTaskToken().isEmpty()) {
            return task;
        }
        // A poll may be a minute old by now.
        if (standings
                .find(host.name(), host.certificate(), true)
                .map(HostStanding::revoked)
                .orElse(true)) {
            queues.giveUp(host.name(), task.getTaskToken());
            throw HostStandings.revoked(host.name());
        }
        TaskPermit permit = TaskPermit.of(task, System.currentTimeMillis());
        if (permit.job() != null) {
            if (resets.contains(task.getWorkflowExecution())) {
                ended(host, permit);
                return PollActivityTaskQueueResponse.getDefaultInstance();
            }
            host.quota().running().put(task.getTaskToken(), true);
            String type = task.getActivityType().getName();
            if (!type.equals("TakeOffer")) {
                polls.setHeld(host.name(), !type.equals("Release"));
            }
        }
        return task.toBuilder().setTaskToken(tokens.wrap(host, permit)).build();
    }

    private RecordActivityTaskHeartbeatResponse heartbeat(Caller host, RecordActivityTaskHeartbeatRequest request) {
        TaskPermit permit = tokens.unwrap(host, request.getTaskToken());
        requireShort(request.getDetails(), "a heartbeat");
        if (permit.job() != null) {
            host.quota().running().put(permit.temporalToken(), true);
            // Details end up in the history of a task that times out, and only a host's presence has any.
            return queues.heartbeat(host.name(), permit.temporalToken(), null);
        }
        RecordActivityTaskHeartbeatResponse answer =
                presence.heartbeat(host.name(), permit, request.hasDetails() ? request.getDetails() : null);
        // After a restart, nothing else says that a job holds it.
        if (polls.isCrowded()
                && presence.of(host.name()).filter(said -> said.job() != null).isPresent()) {
            polls.wake(host.name());
        }
        if (answer.getCancelRequested()) {
            polls.wake(host.name());
            // A record cancels its host's presence when it has news, such as a revocation.
            standings.forget(host.name());
        }
        return answer;
    }

    private RespondActivityTaskCompletedResponse complete(Caller host, RespondActivityTaskCompletedRequest request) {
        TaskPermit permit = tokens.unwrap(host, request.getTaskToken());
        // A workflow reads the first payload alone, so any other would only fill its history.
        if (request.getResult().getPayloadsCount() > 1) {
            throw Calls.invalid("an answer is one payload");
        }
        if (permit.brief()) {
            requireShort(request.getResult(), "this answer");
        }
        ended(host, permit);
        // It may have taken an offer, and then its first task is about to come.
        polls.wake(host.name());
        return queues.complete(host.name(), permit.temporalToken(), request.hasResult() ? request.getResult() : null);
    }

    private RespondActivityTaskFailedResponse fail(Caller host, RespondActivityTaskFailedRequest request) {
        TaskPermit permit = tokens.unwrap(host, request.getTaskToken());
        ended(host, permit);
        Failure failure = request.getFailure();
        // A presence that has failed is sent again.
        if (permit.job() == null) {
            polls.wake(host.name());
        }
        return queues.fail(
                host.name(),
                permit.temporalToken(),
                failure.getApplicationFailureInfo().getType(),
                failure.getMessage());
    }

    private RespondActivityTaskCanceledResponse cancel(Caller host, RespondActivityTaskCanceledRequest request) {
        TaskPermit permit = tokens.unwrap(host, request.getTaskToken());
        ended(host, permit);
        return queues.cancel(host.name(), permit.temporalToken());
    }

    private void ended(Caller host, TaskPermit permit) {
        presence.ended(host.name(), permit.temporalToken());
        host.quota().offers().answered(permit.temporalToken());
        host.quota().running().invalidate(permit.temporalToken());
    }

    private static void requireShort(Payloads payloads, String what) {
        if (payloads.getSerializedSize() > GatewayLimits.SHORT_MESSAGE_BYTES) {
            throw Calls.invalid(what + " may have " + GatewayLimits.SHORT_MESSAGE_BYTES + " bytes");
        }
    }

    private static <Q, A> ServerCallHandler<Q, A> always(A answer) {
        return Calls.unary((host, request) -> answer);
    }
}
