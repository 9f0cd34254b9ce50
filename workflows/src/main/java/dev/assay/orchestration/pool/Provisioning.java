package dev.assay.orchestration.pool;

import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.pool.Deadlines;
import dev.assay.workflow.spec.JobSpec;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Brings a model's files to a host that has taken an offer, before it calibrates. */
public final class Provisioning {
    private Provisioning() {}

    /** Answers with what speaks against the host, if anything does. A model without files takes no task. */
    public static Reply<Optional<Objection>> of(
            HostIdentity host,
            Lease lease,
            String executor,
            Map<String, Object> definition,
            JobSpec.Timeouts timeouts) {
        if (PackedFolder.in(definition).isEmpty()) {
            return new Reply.Answer<>(Optional.empty());
        }
        Sealed grant = Stubs.owner("the model's files, " + host.name()).grantFiles(host.keys(), definition);
        var task = new HostActivities.ProvisionTask(lease, executor, definition, grant);
        return new HostCalls(timeouts)
                .call(
                        host.name(),
                        "the model's files",
                        Deadlines.provision(PackedFolder.bytesIn(definition)),
                        stub -> ask(stub, task));
    }

    /** The same, unless the step before has already turned the host away or lost it. */
    public static Reply<Optional<Objection>> after(
            Reply<Optional<Objection>> before, Supplier<Reply<Optional<Objection>>> provisioning) {
        return before instanceof Reply.Answer<Optional<Objection>> answer
                        && answer.value().isEmpty()
                ? provisioning.get()
                : before;
    }

    /** The answer to a task, or nothing from a host that is too old to know its type. */
    public static <T> Optional<T> unlessOutdated(Supplier<T> task) {
        try {
            return Optional.of(task.get());
        } catch (ActivityFailure e) {
            // That is how Temporal's SDK fails a type of task that its worker does not have.
            if (e.getCause() instanceof ApplicationFailure cause
                    && cause.getType().equals(IllegalArgumentException.class.getName())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static Optional<Objection> ask(HostActivities host, HostActivities.ProvisionTask task) {
        return unlessOutdated(() -> host.provision(task))
                .map(answer -> Optional.ofNullable(answer.lacks()).map(Objection::cannotRun))
                .orElse(Optional.of(Objection.of(Objection.Cause.OUTDATED)));
    }
}
