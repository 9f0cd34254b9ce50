package dev.assay.audit;

import dev.assay.orchestration.Replayer;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowStub;
import java.util.ArrayList;
import java.util.List;

final class SimulatedBundles {
    private SimulatedBundles() {}

    /** Runs the request to its end. */
    static Bundle of(Simulation sim, WorkflowStub request) {
        String id = request.getExecution().getWorkflowId();
        sim.runUntil(() -> sim.isClosed(id));
        History run = sim.client.fetchHistory(id).getHistory();
        RequestStatus result =
                Replayer.request(sim.client, id, run).orElseThrow().status().closed();
        return Bundle.of(sim.owner.identity.publicIdentity(), result, run);
    }

    /** Runs the job to its end. */
    static Bundle of(Simulation sim, SimulatedJob job) {
        JobStatus result = job.result();
        List<History> runs = new ArrayList<>();
        for (WorkflowExecution execution : sim.runs(job.id())) {
            History run =
                    sim.client.fetchHistory(job.id(), execution.getRunId()).getHistory();
            runs.add(run);
            run.getEventsList().stream()
                    .filter(HistoryEvent::hasChildWorkflowExecutionStartedEventAttributes)
                    .map(event -> event.getChildWorkflowExecutionStartedEventAttributes()
                            .getWorkflowExecution())
                    .forEach(group -> runs.add(sim.client
                            .fetchHistory(group.getWorkflowId(), group.getRunId())
                            .getHistory()));
        }
        return Bundle.of(sim.owner.identity.publicIdentity(), result, runs);
    }
}
