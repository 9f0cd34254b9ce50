package dev.assay.orchestration.protocol1;

import io.temporal.workflow.Workflow;

/** How full the run's history is. The server ends a workflow at 51,200 events or 50 MiB. */
enum HistoryBudgetV1 {
    /** Time to continue as new after this round: a short history is quick to replay on another coordinator. */
    RUN(3_000, 8),
    /** No more offers go out while the job has a host, so that the rest is left for the round under way. */
    OFFERS(15_000, 12),
    /** Even the round under way has to be given up. */
    ROUND(42_000, 36);

    private final int events;
    private final long bytes;

    HistoryBudgetV1(int events, long mebibytes) {
        this.events = events;
        this.bytes = mebibytes << 20;
    }

    boolean isSpent() {
        return Workflow.getInfo().getHistoryLength() > events
                || Workflow.getInfo().getHistorySize() > bytes;
    }
}
