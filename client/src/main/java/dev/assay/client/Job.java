package dev.assay.client;

import dev.assay.client.job.JobHandle;
import dev.assay.client.job.OutputFolder;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.status.JobStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** One job. It lives in the cluster, and goes on whatever becomes of this program. */
public final class Job {
    private static final Duration REFRESH = Duration.ofSeconds(1);

    private final JobHandle job;

    Job(JobHandle job) {
        this.job = job;
    }

    public String id() {
        return job.id();
    }

    /** The job as it stands: the document that {@code assay status --json} prints. */
    public JobStatus status() {
        return AssayException.explaining(job::status);
    }

    /** Waits for the end, through any outage of the cluster. A job that failed or was cancelled returns too, and says so. */
    public JobStatus await() throws InterruptedException {
        return archive(() -> {}).result();
    }

    /** The same, and on this thread shows the listener each new status that it sees, about once a second, and the last. */
    public JobStatus follow(Consumer<JobStatus> listener) throws InterruptedException {
        AtomicReference<JobStatus> shown = new AtomicReference<>();
        ArchivedJob ended = archive(() -> job.statusIfAnswered()
                .filter(now -> !now.state().ended() && !now.equals(shown.getAndSet(now)))
                .ifPresent(listener));
        listener.accept(ended.result());
        return ended.result();
    }

    /** Waits for the end, and writes what {@code assay result --out} does. */
    public JobStatus save(Path folder) throws InterruptedException {
        ArchivedJob ended = archive(() -> {});
        AssayException.explaining(() -> new OutputFolder(folder).write(job.cluster(), ended));
        return ended.result();
    }

    /** Moves the owner's credits into the escrow of a job that has a price, and returns all that has been deposited. */
    public long deposit(long credits) {
        return AssayException.explaining(
                () -> job.deposit(new Funding(credits, UUID.randomUUID().toString())));
    }

    /** Ends the job after the round under way, and keeps the model. Returns false if it had ended already. */
    public boolean stop() {
        return AssayException.explaining(job::stop);
    }

    /** Ends the job now, with no model. Returns false if it had ended already. */
    public boolean cancel() {
        return AssayException.explaining(job::cancel);
    }

    private ArchivedJob archive(Runnable meanwhile) throws InterruptedException {
        Optional<ArchivedJob> ended = Optional.empty();
        while (ended.isEmpty()) {
            meanwhile.run();
            try {
                ended = job.endWithin(REFRESH);
            } catch (RuntimeException e) {
                throw new AssayException(e);
            }
        }
        return ended.get();
    }
}
