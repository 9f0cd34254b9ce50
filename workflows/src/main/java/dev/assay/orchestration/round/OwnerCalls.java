package dev.assay.orchestration.round;

import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.spec.JobSpec;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.util.function.Function;

/** Has the owner make a round's checks and grants. */
final class OwnerCalls {
    // The SDK visits every thread of a workflow after each local activity, but only once for all the server's answers.
    private static final int MOST_SHARDS_FOR_LOCAL_CALLS = 12;
    private static final long LARGEST_LOCAL_BLOB_BYTES = 8 << 20;
    // A grant and the task after it carry the model's definition, and one workflow task may schedule only 4 MB.
    private static final int MOST_OPEN = 32;

    private final boolean local;
    private int open;

    /** Groups share one server, and spare it half of their activities this way. */
    OwnerCalls(JobSpec job, boolean inAGroup) {
        this.local = inAGroup || job.shards() <= MOST_SHARDS_FOR_LOCAL_CALLS;
    }

    /** On small blobs a call takes less time than a trip to the server, and so is made in this process. */
    <T> T ask(String summary, long blobBytes, Function<OwnerActivities, T> call) {
        if (local && blobBytes <= LARGEST_LOCAL_BLOB_BYTES) {
            try {
                return call.apply(Stubs.ownerLocally(summary));
            } catch (ActivityFailure e) {
                // The server's retries add nothing to the history, however long the store is down.
                CancellationScope.throwCanceled();
            }
        }
        Workflow.await(() -> open < MOST_OPEN);
        open++;
        try {
            return call.apply(Stubs.owner(summary));
        } finally {
            open--;
        }
    }
}
