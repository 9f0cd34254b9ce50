package dev.assay.orchestration.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.ledger.Escrow;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.round.Progress;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.Payments;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How one run of a job's workflow begins and ends, and how the job stands meanwhile. */
final class Lifecycle {
    private final JobKey key =
            new JobKey(Workflow.getInfo().getWorkflowId(), Workflow.getInfo().getFirstExecutionRunId());
    private final @Nullable JsonNode input;
    private final @Nullable Carried carried;
    private final Escrow escrow;
    private final ReceivedSignals inbox = new ReceivedSignals();
    /** What happens before there is a plan. */
    private final Journal prelude = new Journal(Journal.Saved.EMPTY);

    private boolean awaitingData;
    private @Nullable JobRun job;
    private @Nullable JobStatus ending;

    Lifecycle(@Nullable JsonNode input, @Nullable Carried carried) {
        this.input = input;
        this.carried = carried;
        this.escrow = carried == null ? new Escrow(key) : new Escrow(key, carried.deposited(), carried.chain() != null);
    }

    Escrow escrow() {
        return escrow;
    }

    ReceivedSignals inbox() {
        return inbox;
    }

    /** Checks and plans a new job, or resumes one. Missing if the job is stopped while it waits for its sites. */
    @Nullable
    JobRun prepare() {
        Details.keepCurrent(this::news, this::details);
        JobRun run = carried == null ? begin() : resume(carried);
        job = run;
        if (run != null) {
            escrow.keepPayHeld(run::news, run.funds()::earned);
            SweepReports.keepSending(key.id(), run);
        }
        return run;
    }

    void hostBanned(HostName host) {
        inbox.reportBan(host);
        if (job != null) {
            job.funds().forfeit(host);
        }
    }

    JobStatus status() {
        if (ending != null) {
            return ending;
        }
        return job == null
                ? JobStatus.unprepared(
                        key, state(), null, prelude.save().notes(), Payments.running(escrow.deposited(), Map.of(), 0))
                : job.snapshot()
                        .status(state(), null, job.funds().payments())
                        .because(job.hosts().waiting(state()));
    }

    /** Hands the job to a run with an empty history. */
    JobStatus continueAsNew(JobRun run) {
        Progress progress = run.windDown();
        Workflow.await(Workflow::isEveryHandlerFinished);
        CancellationScope.throwCanceled();
        Workflow.continueAsNew(input, run.carry(progress));
        throw new AssertionError("continuing as new does not return");
    }

    /** Frees the hosts, pays them, and refunds the rest. */
    JobStatus settle(JobState state) {
        return settle(state, null);
    }

    /** Settles, and returns what the workflow is to throw. */
    RuntimeException fail(RuntimeException failure) {
        if (CancellationScope.current().isCancelRequested()) {
            settle(JobState.CANCELLED, null);
            return new CanceledFailure("the job was cancelled");
        }
        String message = FailureType.message(failure);
        settle(JobState.FAILED, message);
        boolean badInput = failure instanceof InvalidJobException || FailureType.INVALID_JOB.matches(failure);
        return (badInput ? FailureType.INVALID_JOB : FailureType.JOB_FAULT).failure(message);
    }

    private @Nullable JobRun begin() {
        JobEntry entry = new JobEntry(key, Workflow.currentTimeMillis(), null);
        // Even a job that is refused or cancelled at once gets listed and archived.
        boolean searchable = Parallel.regardless(
                () -> Stubs.archive(Queues.COORDINATOR, "list the job, and follow it for the archive")
                        .register(entry));
        JobSpec spec = Stubs.owner("read the job file").readJob(input);
        if (searchable) {
            Listing.enter(spec.name());
        }
        Chequebook onChain = openEscrow(spec);
        List<Plan> plans = new ArrayList<>();
        Parallel.runUnless(
                () -> inbox.isStopRequested() && awaitingData,
                () -> plans.add(DataLocation.of(spec).plan(key, prelude, waiting -> awaitingData = waiting)));
        return plans.isEmpty()
                ? null
                : new JobRun(key, Carried.start(spec, plans.get(0), prelude, onChain), escrow, inbox);
    }

    private @Nullable Chequebook openEscrow(JobSpec spec) {
        if (spec.onChain() != null) {
            return escrow.openOnChain(spec.onChain());
        }
        if (spec.isPriced()) {
            escrow.open();
        } else {
            escrow.forgo();
        }
        return null;
    }

    private JobRun resume(Carried state) {
        if (state.stopRequested()) {
            inbox.requestStop();
        }
        if (state.deposited() == null) {
            escrow.forgo();
        }
        return new JobRun(key, state, escrow, inbox);
    }

    private JobStatus settle(JobState state, @Nullable String error) {
        JobRun run = job;
        if (run != null) {
            run.hosts().releaseRegardless("the job has ended");
            inbox.takeBans().forEach(run.funds()::forfeit);
        }
        Payments payments = run == null
                ? Payments.settled(escrow.settle(Map.of()))
                : run.funds().settle();
        Listing.show(state);
        ending = run == null
                ? JobStatus.unprepared(key, state, error, prelude.save().notes(), payments)
                : run.snapshot().status(state, error, payments);
        Workflow.setCurrentDetails(details());
        return ending;
    }

    private JobState state() {
        if (job != null) {
            return job.state();
        }
        return awaitingData ? JobState.AWAITING_HOSTS : JobState.ESTIMATING;
    }

    private String details() {
        return Details.of(job == null ? null : job.spec(), status());
    }

    /** Changes whenever the details do, and is far cheaper to make than they are. */
    private List<?> news() {
        return List.of(
                state(),
                escrow.deposited(),
                job == null ? prelude.notesTaken() : job.news(),
                job == null ? 0 : job.hosts().looks());
    }
}
