package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.assay.workflow.message.Queues;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.ResetReapplyExcludeType;
import io.temporal.api.enums.v1.WorkflowIdConflictPolicy;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflowservice.v1.DeleteWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.ResetWorkflowExecutionRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.internal.common.WorkflowExecutionUtils;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/** What an engineer can do to a workflow with Temporal's own tools. Each returns once it has taken effect. */
enum Operation {
    SIGNAL {
        /** Every signal that takes an argument, with none and with one that is malformed; and one that does not exist. */
        @Override
        void on(WorkflowClient client, String id) {
            WorkflowStub workflow = client.newUntypedWorkflowStub(id);
            for (String signal : List.of("hostBanned", "record", "enrol", "announced", "logged", "unheardOf")) {
                workflow.signal(signal);
                workflow.signal(signal, Map.of());
            }
        }
    },
    RESET {
        @Override
        void on(WorkflowClient client, String id) {
            assertThat(resetTo(client, id, HistoryEvent::hasWorkflowTaskCompletedEventAttributes))
                    .isNotEmpty();
        }
    },
    TERMINATE {
        @Override
        void on(WorkflowClient client, String id) {
            client.newUntypedWorkflowStub(id).terminate("by hand");
        }
    },
    CANCEL {
        @Override
        void on(WorkflowClient client, String id) {
            client.newUntypedWorkflowStub(id).cancel();
        }
    },
    /** As retention does to a workflow that was terminated. */
    DELETE {
        @Override
        void on(WorkflowClient client, String id) {
            WorkflowExecution run = client.newUntypedWorkflowStub(id).describe().getExecution();
            var unused = client.getWorkflowServiceStubs()
                    .blockingStub()
                    .deleteWorkflowExecution(DeleteWorkflowExecutionRequest.newBuilder()
                            .setNamespace(client.getOptions().getNamespace())
                            .setWorkflowExecution(run)
                            .build());
            await().atMost(LONG)
                    .untilAsserted(() -> assertThatThrownBy(() -> client.fetchHistory(id, run.getRunId()))
                            .isInstanceOfSatisfying(
                                    StatusRuntimeException.class,
                                    e -> assertThat(e.getStatus().getCode()).isEqualTo(Status.Code.NOT_FOUND)));
        }
    },
    /** With no input, in the place of the run that has the id. */
    START_AGAIN {
        @Override
        void on(WorkflowClient client, String id) {
            String type = client.newUntypedWorkflowStub(id).describe().getWorkflowType();
            awaitClose(client, id, startInItsPlace(client, type, id).getRunId());
        }
    };

    static final Duration LONG = Duration.ofMinutes(2);

    abstract void on(WorkflowClient client, String id);

    static WorkflowExecution startInItsPlace(WorkflowClient client, String type, String id, Object... input) {
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setWorkflowId(id)
                .setTaskQueue(Queues.COORDINATOR)
                .setWorkflowIdConflictPolicy(WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING)
                .build();
        // The server lets an id be taken over once a second.
        return await().atMost(LONG)
                .ignoreExceptions()
                .until(() -> client.newUntypedWorkflowStub(type, options).start(input), Objects::nonNull);
    }

    /** Resets to the first such event, and drops the signals and updates after it. Returns why the new run was terminated. */
    static String resetTo(WorkflowClient client, String id, Predicate<HistoryEvent> point) {
        long event = await().atMost(LONG)
                .until(() -> client.streamHistory(id).filter(point).findFirst(), Optional::isPresent)
                .orElseThrow()
                .getEventId();
        String run = client.getWorkflowServiceStubs()
                .blockingStub()
                .resetWorkflowExecution(ResetWorkflowExecutionRequest.newBuilder()
                        .setNamespace(client.getOptions().getNamespace())
                        .setWorkflowExecution(WorkflowExecution.newBuilder().setWorkflowId(id))
                        .setWorkflowTaskFinishEventId(event)
                        .addResetReapplyExcludeTypes(ResetReapplyExcludeType.RESET_REAPPLY_EXCLUDE_TYPE_SIGNAL)
                        .addResetReapplyExcludeTypes(ResetReapplyExcludeType.RESET_REAPPLY_EXCLUDE_TYPE_UPDATE)
                        .setRequestId(UUID.randomUUID().toString())
                        .setReason("by hand")
                        .build())
                .getRunId();
        return awaitClose(client, id, run)
                .getWorkflowExecutionTerminatedEventAttributes()
                .getReason();
    }

    static HistoryEvent awaitClose(WorkflowClient client, String id, String run) {
        return await().atMost(LONG)
                .until(
                        () -> client.fetchHistory(id, run).getLastEvent(),
                        WorkflowExecutionUtils::isWorkflowExecutionClosedEvent);
    }
}
