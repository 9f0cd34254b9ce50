package dev.assay.workflow.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.archive.Archives;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.ledger.Escrow;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.FailureType;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.owner.Owner;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.pool.HistoryBudget;
import dev.assay.workflow.round.Parallel;
import dev.assay.workflow.round.Progress;
import dev.assay.workflow.round.Training;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.Payments;
import io.temporal.common.converter.EncodedValues;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The job from start to end. Hosts and rounds are one call away, in {@link JobRun} and {@link Training}. */
public final class TrainingJobWorkflow implements TrainingJob {
    private final JobKey key =
            new JobKey(Workflow.getInfo().getWorkflowId(), Workflow.getInfo().getFirstExecutionRunId());
    private final Escrow escrow;
    /** What happens before there is a plan. */
    private final Journal prelude = new Journal(Journal.Saved.EMPTY);

    private @Nullable SiteFinder sites;
    private @Nullable JobRun job;
    private @Nullable JobStatus ending;
    private final Deque<HostName> bannedElsewhere = new ArrayDeque<>();
    private boolean stopRequested;

    @WorkflowInit
    public TrainingJobWorkflow(@Nullable JsonNode input, @Nullable Carried carried) {
        escrow = new Escrow(key, carried == null ? null : carried.deposited());
    }

    /** For replaying a history. */
    public static TrainingJobWorkflow from(EncodedValues input) {
        return new TrainingJobWorkflow(input.get(0, JsonNode.class), input.get(1, Carried.class));
    }

    @Override
    public JobStatus run(@Nullable JsonNode input, @Nullable Carried carried) {
        try {
            JobRun run = carried == null ? begin(input) : resume(input, carried);
            if (run == null) {
                return end(JobState.STOPPED, null);
            }
            job = run;
            Parallel.runUnless(() -> mustBreakOff(run), () -> train(run));
            // Measuring the model takes time, in which another job may convict one of its hosts.
            if (mayEnd(run) && run.deliver() && mayEnd(run)) {
                return end(run.isFinished() ? JobState.COMPLETED : JobState.STOPPED, null);
            }
            return continueAsNew(input, run);
        } catch (InvalidJobException e) {
            throw fail(FailureType.INVALID_JOB.failure(String.valueOf(e.getMessage())));
        } catch (ActivityFailure | ApplicationFailure | CanceledFailure e) {
            throw fail(e);
        }
    }

    /** Missing if the job is stopped while it waits for its sites. */
    private @Nullable JobRun begin(@Nullable JsonNode input) {
        JobEntry entry = new JobEntry(key, Workflow.currentTimeMillis(), null);
        // Even a job that is refused or cancelled at once gets listed and archived.
        boolean searchable =
                Parallel.regardless(() -> Archives.on(Queues.COORDINATOR).register(entry));
        JobSpec spec = JobParser.parse(input);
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
                : Optional.of(Owner.at("check the model and the data").prepare(spec));
        return plan.map(ready -> new JobRun(key, spec, Carried.start(ready, prelude), escrow))
                .orElse(null);
    }

    private Optional<Plan> planAtSites(JobSpec spec) {
        SiteFinder finder = new SiteFinder(key, spec, prelude);
        sites = finder;
        List<Plan> plans = new ArrayList<>();
        Parallel.runUnless(
                () -> stopRequested && finder.isWaiting(), () -> plans.add(finder.plan(/* patient= */ true)));
        return plans.stream().findFirst();
    }

    private JobRun resume(@Nullable JsonNode input, Carried carried) {
        stopRequested |= carried.stopRequested();
        if (carried.deposited() == null) {
            escrow.forgo();
        }
        return new JobRun(key, JobParser.parse(input), carried, escrow);
    }

    private void train(JobRun run) {
        Training training = run.findHosts();
        Listing.show(JobState.TRAINING);
        try {
            review(run, training);
            while (!training.isFinished() && !stopRequested) {
                run.awaitFunds();
                training.runRound();
                review(run, training);
                if (HistoryBudget.RUN.isSpent()) {
                    return;
                }
            }
        } finally {
            training.pause();
        }
    }

    private void review(JobRun run, Training training) {
        run.distrust(bannedElsewhere);
        training.reviewSuspects();
    }

    private boolean mayEnd(JobRun run) {
        run.distrust(bannedElsewhere);
        return run.isSettled() && (run.isFinished() || stopRequested);
    }

    private boolean mustBreakOff(JobRun run) {
        // A review that waits for funds would wait again in the next run, and the model cannot be handed over before
        // it.
        boolean mayStop = stopRequested && (run.isSettled() || run.state() != JobState.AWAITING_FUNDS);
        return HistoryBudget.ROUND.isSpent()
                || ((mayStop || HistoryBudget.OFFERS.isSpent()) && run.state().isWaiting());
    }

    private JobStatus continueAsNew(@Nullable JsonNode input, JobRun run) {
        Progress progress = run.windDown();
        Workflow.await(Workflow::isEveryHandlerFinished);
        CancellationScope.throwCanceled();
        run.distrust(bannedElsewhere);
        Workflow.continueAsNew(input, run.carry(progress, stopRequested));
        throw new AssertionError("continuing as new does not return");
    }

    private RuntimeException fail(RuntimeException failure) {
        if (CancellationScope.current().isCancelRequested()) {
            end(JobState.CANCELLED, null);
            return new CanceledFailure("the job was cancelled");
        }
        String message = FailureType.message(failure);
        end(JobState.FAILED, message);
        return (FailureType.INVALID_JOB.matches(failure) ? FailureType.INVALID_JOB : FailureType.JOB_FAULT)
                .failure(message);
    }

    private JobStatus end(JobState state, @Nullable String error) {
        JobRun run = job;
        if (run != null) {
            Workflow.newDetachedCancellationScope(() -> run.releaseHosts("the job has ended"))
                    .run();
        }
        if (run != null) {
            bannedElsewhere.forEach(run::forfeit);
        }
        Payments payments = Payments.settled(escrow.settle(run == null ? Map.of() : run.earned()));
        Listing.show(state);
        ending = run == null
                ? JobStatus.unprepared(key, state, error, prelude.save().notes(), payments)
                : run.status(state, error, payments);
        return ending;
    }

    @Override
    public JobStatus status() {
        if (ending != null) {
            return ending;
        }
        return job == null
                ? JobStatus.unprepared(
                        key,
                        sites != null && sites.isWaiting() ? JobState.AWAITING_HOSTS : JobState.ESTIMATING,
                        null,
                        prelude.save().notes(),
                        Payments.running(escrow.deposited(), Map.of(), 0))
                : job.status(job.state(), null, job.payments());
    }

    @Override
    public long deposit(@Nullable JsonNode funding) {
        return escrow.deposit(Funding.read(
                funding, Workflow.getCurrentUpdateInfo().orElseThrow().getUpdateId()));
    }

    @Override
    public void checkDeposit(@Nullable JsonNode funding) {
        escrow.requireDepositable();
        var unusedUnlessInvalid = Funding.read(funding, "any");
    }

    @Override
    public void stop() {
        stopRequested = true;
    }

    @Override
    public void hostBanned(HostName host) {
        bannedElsewhere.add(host);
        if (job != null) {
            job.forfeit(host);
        }
    }
}
