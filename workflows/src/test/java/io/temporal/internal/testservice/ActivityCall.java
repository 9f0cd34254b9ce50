package io.temporal.internal.testservice;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.failure.v1.Failure;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueRequest;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueResponse;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCanceledRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCompletedRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedRequest;
import java.util.concurrent.atomic.AtomicBoolean;

/** One attempt at an activity, with what a worker can do about it. */
public final class ActivityCall {
    private final TestWorkflowMutableState workflow;
    private final String queue;
    private final PollActivityTaskQueueResponse.Builder task;

    ActivityCall(TestWorkflowMutableState workflow, TestWorkflowStore.ActivityTask queued) {
        this.workflow = workflow;
        this.queue = queued.getTaskQueueId().getTaskQueueName();
        this.task = queued.getTask();
    }

    public String queue() {
        return queue;
    }

    public String type() {
        return task.getActivityType().getName();
    }

    public Payloads input() {
        return task.getInput();
    }

    /** Returns false if the activity has been cancelled or has timed out. */
    public boolean start() {
        return ifOpen(() -> workflow.startActivityTask(task, PollActivityTaskQueueRequest.getDefaultInstance()));
    }

    /** Returns false if the activity has ended, or has been asked to and now does. */
    public boolean heartbeat() {
        AtomicBoolean goesOn = new AtomicBoolean();
        ifOpen(() -> {
            goesOn.set(!workflow.heartbeatActivityTask(eventId(), Payloads.getDefaultInstance()));
            if (!goesOn.get()) {
                workflow.cancelActivityTask(
                        eventId(),
                        RespondActivityTaskCanceledRequest.newBuilder()
                                .setTaskToken(task.getTaskToken())
                                .build());
            }
        });
        return goesOn.get();
    }

    public void complete(Payloads result) {
        ifOpen(() -> workflow.completeActivityTask(
                eventId(),
                RespondActivityTaskCompletedRequest.newBuilder()
                        .setTaskToken(task.getTaskToken())
                        .setResult(result)
                        .build()));
    }

    public void fail(Failure failure) {
        ifOpen(() -> workflow.failActivityTask(
                eventId(),
                RespondActivityTaskFailedRequest.newBuilder()
                        .setTaskToken(task.getTaskToken())
                        .setFailure(failure)
                        .build()));
    }

    private long eventId() {
        return ActivityTaskToken.fromBytes(task.getTaskToken()).getScheduledEventId();
    }

    private static boolean ifOpen(Runnable change) {
        try {
            change.run();
            return true;
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() != Status.Code.NOT_FOUND) {
                throw e;
            }
            return false;
        }
    }
}
