package dev.assay.activities.registry;

import dev.assay.orchestration.payload.Converter;
import dev.assay.workflow.message.Queues;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.errordetails.v1.NamespaceNotFoundFailure;
import io.temporal.api.filter.v1.WorkflowTypeFilter;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.api.workflowservice.v1.ListClosedWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListOpenWorkflowExecutionsRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.serviceclient.StatusUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The workflow runs that Temporal keeps, and what all the owner's records do alike with them. */
final class WorkflowRuns {
    private final WorkflowClient client;

    WorkflowRuns(WorkflowClient client) {
        this.client = client;
    }

    /** Of any type unless one is named. The server in memory ignores the type. */
    List<WorkflowExecutionInfo> open(@Nullable String type) {
        var request = ListOpenWorkflowExecutionsRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace());
        if (type != null) {
            request.setTypeFilter(WorkflowTypeFilter.newBuilder().setName(type));
        }
        List<WorkflowExecutionInfo> all = new ArrayList<>();
        do {
            var page = client.getWorkflowServiceStubs().blockingStub().listOpenWorkflowExecutions(request.build());
            all.addAll(page.getExecutionsList());
            request.setNextPageToken(page.getNextPageToken());
        } while (!request.getNextPageToken().isEmpty());
        return all;
    }

    List<WorkflowExecutionInfo> closed(String type) {
        var request = ListClosedWorkflowExecutionsRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setTypeFilter(WorkflowTypeFilter.newBuilder().setName(type));
        List<WorkflowExecutionInfo> all = new ArrayList<>();
        do {
            var page = client.getWorkflowServiceStubs().blockingStub().listClosedWorkflowExecutions(request.build());
            // The server in memory ignores the filter.
            page.getExecutionsList().stream()
                    .filter(run -> run.getType().getName().equals(type))
                    .forEach(all::add);
            request.setNextPageToken(page.getNextPageToken());
        } while (!request.getNextPageToken().isEmpty());
        return all;
    }

    /** Of the latest run unless one is named. Empty once retention has deleted it. */
    Optional<History> history(String id, @Nullable String run) {
        return ifKept(() -> client.fetchHistory(id, run).getHistory());
    }

    /** Of the latest run unless one is named. Empty once it has been deleted. */
    Optional<WorkflowExecutionInfo> describe(String id, @Nullable String run) {
        var request = DescribeWorkflowExecutionRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setExecution(execution(id, run));
        return ifKept(() -> client.getWorkflowServiceStubs()
                .blockingStub()
                .describeWorkflowExecution(request.build())
                .getWorkflowExecutionInfo());
    }

    boolean isOpen(String id, @Nullable String run) {
        return describe(id, run).filter(WorkflowRuns::isOpen).isPresent();
    }

    void cancel(String id) {
        var unusedIfJustEnded = reaches(client.newUntypedWorkflowStub(id)::cancel);
    }

    static boolean isOpen(WorkflowExecutionInfo run) {
        return run.getStatus() == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING;
    }

    /** The first event of the latest run, unless one is named. */
    Optional<HistoryEvent> start(String id, @Nullable String run) {
        var request = GetWorkflowExecutionHistoryRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setExecution(execution(id, run))
                .setMaximumPageSize(1);
        return ifKept(() -> client.getWorkflowServiceStubs()
                .blockingStub()
                .getWorkflowExecutionHistory(request.build())
                .getHistory()
                .getEvents(0));
    }

    /** Whether a reset made this run. Its history then starts with that of another. */
    boolean isReset(String id, String run) {
        return start(id, run)
                .filter(first -> !first.getWorkflowExecutionStartedEventAttributes()
                        .getOriginalExecutionRunId()
                        .equals(run))
                .isPresent();
    }

    static WorkflowExecution execution(String id, @Nullable String run) {
        return WorkflowExecution.newBuilder()
                .setWorkflowId(id)
                .setRunId(run == null ? "" : run)
                .build();
    }

    /** Empty if Temporal does not have the run that the call is about. */
    static <T> Optional<T> ifKept(Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() == Status.Code.NOT_FOUND
                    && !StatusUtils.hasFailure(e, NamespaceNotFoundFailure.class)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Empty if the workflow that is called does not exist. */
    static <T> Optional<T> ifExists(Supplier<@Nullable T> call) {
        try {
            return Optional.ofNullable(call.get());
        } catch (WorkflowNotFoundException e) {
            requireNamespace(e);
            return Optional.empty();
        }
    }

    /** The SDK throws alike for a server that is starting, and does not know its namespace yet. */
    static void requireNamespace(WorkflowNotFoundException e) {
        if (e.getCause() instanceof StatusRuntimeException failed
                && StatusUtils.hasFailure(failed, NamespaceNotFoundFailure.class)) {
            throw failed;
        }
    }

    /** Returns whether the workflow that is called exists. */
    static boolean reaches(Runnable call) {
        return ifExists(() -> {
                    call.run();
                    return true;
                })
                .isPresent();
    }

    static WorkflowOptions.Builder options(String id, String summary) {
        return WorkflowOptions.newBuilder()
                .setWorkflowId(id)
                .setTaskQueue(Queues.COORDINATOR)
                .setStaticSummary(summary);
    }

    static HistoryEvent last(History history) {
        return history.getEvents(history.getEventsCount() - 1);
    }

    static <T> T first(Payloads payloads, Class<T> type) {
        return Converter.JSON.fromPayloads(0, Optional.of(payloads), type, type);
    }
}
