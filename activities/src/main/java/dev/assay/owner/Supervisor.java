package dev.assay.owner;

import dev.assay.orchestration.payload.FailureType;
import dev.assay.store.BlobStore;
import dev.assay.store.HostsBlob;
import dev.assay.store.StoreUnavailableException;
import dev.assay.training.Pulse;
import dev.assay.training.Tries;
import dev.assay.workflow.message.Text;
import io.temporal.activity.Activity;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** Runs the work of the owner's activities with heartbeats, and decides whose fault a failure is. */
final class Supervisor {
    private final BlobStore store;
    private final Outages outages;
    private final Tries tries = new Tries();

    Supervisor(BlobStore store, Outages outages) {
        this.store = store;
        this.outages = outages;
    }

    <T> T run(Supplier<T> work) {
        try {
            return Activity.getExecutionContext().getInfo().isLocal() ? work.get() : Pulse.during(pulse -> work.get());
        } catch (StoreUnavailableException e) {
            outages.note();
            throw e;
        }
    }

    /** For work that runs a model, whose engine can have troubles of its own. */
    <T> T compute(Supplier<T> work) {
        try {
            return run(work);
        } catch (IllegalStateException e) {
            if (e instanceof CancellationException || tries.anyLeftAfterFailure()) {
                throw e;
            }
            throw FailureType.JOB_FAULT.failure(
                    "the coordinator cannot run the model: " + Text.passage(e.getMessage()));
        }
    }

    <T> T readFromHost(Supplier<T> read, Supplier<T> unreadable) {
        return run(() -> HostsBlob.read(store, read, unreadable));
    }

    boolean hadOutage(long sinceEpochMillis) {
        return run(() -> {
            store.probe();
            return outages.since(sinceEpochMillis)
                    || Activity.getExecutionContext().getInfo().getAttempt() > 1;
        });
    }
}
