package dev.assay.activities.owner;

import dev.assay.activities.Heartbeat;
import dev.assay.compute.JobFailedException;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.round.ShardGroup;
import dev.assay.store.BlobStore;
import dev.assay.store.StoreUnavailableException;
import dev.assay.store.UntrustedBlob;
import dev.assay.workflow.message.Text;
import io.temporal.activity.Activity;
import io.temporal.failure.ApplicationFailure;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** Runs the work of the owner's activities with heartbeats, and decides whose fault a failure is. */
final class OwnerTaskRunner {
    private final BlobStore store;
    private final Outages outages;
    private final FailureCounter failures = new FailureCounter();

    private final LinkMeter meter;

    OwnerTaskRunner(BlobStore store, Outages outages, LinkMeter meter) {
        this.meter = meter;
        this.store = store;
        this.outages = outages;
    }

    <T> T run(Supplier<T> work) {
        try {
            return meter.workingFor(
                    jobId(),
                    Activity.getExecutionContext().getInfo().isLocal()
                            ? work
                            : () -> Heartbeat.during(heartbeat -> work.get()));
        } catch (StoreUnavailableException e) {
            outages.note();
            throw e;
        } catch (JobFailedException e) {
            throw failure(e);
        }
    }

    /** For work that runs a model, whose engine can have troubles of its own. */
    <T> T compute(Supplier<T> work) {
        try {
            return run(work);
        } catch (IllegalStateException e) {
            if (e instanceof CancellationException || failures.anyLeftAfterFailure()) {
                throw e;
            }
            throw FailureType.JOB_FAULT.failure(
                    "the coordinator cannot run the model: " + Text.passage(e.getMessage()));
        }
    }

    <T> T readFromHost(Supplier<T> read, Supplier<T> unreadable) {
        return run(() -> UntrustedBlob.read(store, read, unreadable));
    }

    /** What the coordinator has moved for the current activity's job since the last call. */
    long takeBytes() {
        return meter.take(jobId());
    }

    private static String jobId() {
        return ShardGroup.jobOf(
                String.valueOf(Activity.getExecutionContext().getInfo().getWorkflowId()));
    }

    boolean hadOutage(long sinceEpochMillis) {
        return run(() -> {
            store.probe();
            return outages.since(sinceEpochMillis)
                    || Activity.getExecutionContext().getInfo().getAttempt() > 1;
        });
    }

    static ApplicationFailure failure(JobFailedException cause) {
        FailureType type =
                switch (cause.kind()) {
                    case INVALID_JOB -> FailureType.INVALID_JOB;
                    case JOB_FAULT -> FailureType.JOB_FAULT;
                    case WEIGHTS_LOST -> FailureType.WEIGHTS_LOST;
                };
        return type.failure(String.valueOf(cause.getMessage()));
    }
}
