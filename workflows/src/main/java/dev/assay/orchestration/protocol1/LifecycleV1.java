package dev.assay.orchestration.protocol1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.job.Listing;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Payments;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How one run of a job's workflow begins and ends, and how the job stands meanwhile. */
final class LifecycleV1 {
    private final JobKey key =
            new JobKey(Workflow.getInfo().getWorkflowId(), Workflow.getInfo().getFirstExecutionRunId());
    private final @Nullable JsonNode input;
    private final @Nullable CarriedV1 carried;
    private final EscrowV1 escrow;
    private final InboxV1 inbox = new InboxV1();
    /** What happens before there is a plan. */
    private final JournalV1 prelude = new JournalV1(JournalV1.Saved.EMPTY);

    private @Nullable SiteFinderV1 sites;
    private @Nullable JobRunV1 job;
    private @Nullable JobStatus ending;

    LifecycleV1(@Nullable JsonNode input, @Nullable CarriedV1 carried) {
        this.input = input;
        this.carried = carried;
        this.escrow = new EscrowV1(key, carried == null ? null : carried.deposited());
    }

    EscrowV1 escrow() {
        return escrow;
    }

    InboxV1 inbox() {
        return inbox;
    }

    /** Checks and plans a new job, or resumes one. Missing if the job is stopped while it waits for its sites. */
    @Nullable
    JobRunV1 prepare() {

        job = carried == null ? begin() : resume(carried);
        return job;
    }

    void hostBanned(HostName host) {
        inbox.reportBan(host);
        if (job != null) {
            job.forfeit(host);
        }
    }

    JobStatus status() {
        if (ending != null) {
            return ending;
        }
        return job == null
                ? JobStatus.unprepared(
                        ProtocolOne.NUMBER,
                        key,
                        state(),
                        null,
                        prelude.save().notes(),
                        Payments.running(escrow.deposited(), Map.of(), 0))
                : job.snapshot().status(state(), null, job.payments());
    }

    /** Hands the job to a run with an empty history. */
    JobStatus continueAsNew(JobRunV1 run) {
        ProgressV1 progress = run.windDown();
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

    private @Nullable JobRunV1 begin() {
        JobEntry entry = new JobEntry(key, Workflow.currentTimeMillis(), null);
        // Even a job that is refused or cancelled at once gets listed and archived.
        boolean searchable = Parallel.regardless(
                () -> Stubs.archive(Queues.COORDINATOR, "list the job, and follow it for the archive")
                        .register(entry));
        JobSpec spec = ProtocolOne.job(input);
        if (searchable) {
            Listing.enter(spec.name());
        }
        if (spec.isPriced()) {
            escrow.open();
        } else {
            escrow.forgo();
        }
        Optional<Plan> plan = spec.isResident()
                ? planAtSites(spec)
                : Optional.of(Stubs.owner("check the model and the data").prepare(spec));
        return plan.map(ready -> new JobRunV1(key, spec, CarriedV1.start(ready, prelude), escrow, inbox))
                .orElse(null);
    }

    private Optional<Plan> planAtSites(JobSpec spec) {
        SiteFinderV1 finder = new SiteFinderV1(key, spec, prelude);
        sites = finder;
        List<Plan> plans = new ArrayList<>();
        Parallel.runUnless(
                () -> inbox.isStopRequested() && finder.isWaiting(), () -> plans.add(finder.plan(/* patient= */ true)));
        return plans.stream().findFirst();
    }

    private JobRunV1 resume(CarriedV1 state) {
        if (state.stopRequested()) {
            inbox.requestStop();
        }
        if (state.deposited() == null) {
            escrow.forgo();
        }
        return new JobRunV1(key, ProtocolOne.job(input), state, escrow, inbox);
    }

    private JobStatus settle(JobState state, @Nullable String error) {
        JobRunV1 run = job;
        if (run != null) {
            run.releaseHostsRegardless("the job has ended");
            inbox.takeBans().forEach(run::forfeit);
        }
        Payments payments = Payments.settled(escrow.settle(run == null ? Map.of() : run.earned()));
        Listing.show(state);
        ending = run == null
                ? JobStatus.unprepared(
                        ProtocolOne.NUMBER, key, state, error, prelude.save().notes(), payments)
                : run.snapshot().status(state, error, payments);

        return ending;
    }

    private JobState state() {
        if (job != null) {
            return job.state();
        }
        return sites != null && sites.isWaiting() ? JobState.AWAITING_HOSTS : JobState.ESTIMATING;
    }
}
