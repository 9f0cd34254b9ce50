package dev.assay.activities.registry;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.errordetails.v1.NamespaceNotFoundFailure;
import io.temporal.api.filter.v1.WorkflowTypeFilter;
import io.temporal.api.history.v1.History;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.ListClosedWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListOpenWorkflowExecutionsRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.serviceclient.StatusUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The workflow runs that Temporal keeps. */
final class WorkflowRuns {
    private final WorkflowClient client;

    WorkflowRuns(WorkflowClient client) {
        this.client = client;
    }

    List<WorkflowExecutionInfo> open() {
        var request = ListOpenWorkflowExecutionsRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace());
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
        try {
            return Optional.of(client.fetchHistory(id, run).getHistory());
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() == Status.Code.NOT_FOUND
                    && !StatusUtils.hasFailure(e, NamespaceNotFoundFailure.class)) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
