package dev.assay.activities.registry;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.client.WorkflowClient;

/** Knows the runs that a reset made. Their open tasks go out again before {@link RunGuard} has ended them. */
public final class ResetRuns {
    private final LoadingCache<WorkflowExecution, Boolean> known;

    public ResetRuns(WorkflowClient client) {
        WorkflowRuns runs = new WorkflowRuns(client);
        this.known = CacheBuilder.newBuilder()
                .maximumSize(10_000)
                .build(CacheLoader.from(run -> runs.isReset(run.getWorkflowId(), run.getRunId())));
    }

    /** If Temporal does not say, the run counts as sound, since a task that was taken would otherwise be lost. */
    public boolean contains(WorkflowExecution run) {
        try {
            return known.getUnchecked(run);
        } catch (UncheckedExecutionException e) {
            return false;
        }
    }
}
