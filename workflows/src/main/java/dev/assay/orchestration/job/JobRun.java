package dev.assay.orchestration.job;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.flow.HistoryBudget;
import dev.assay.orchestration.ledger.Escrow;
import dev.assay.orchestration.pool.HostPool;
import dev.assay.orchestration.pool.Intake;
import dev.assay.orchestration.pool.Recruiter;
import dev.assay.orchestration.round.Progress;
import dev.assay.orchestration.round.Training;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.job.Workload;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.Payments;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a prepared job within one run of its workflow, put together from what the last run carried over. */
final class JobRun {
    private final JobKey key;
    private final JobSpec job;
    private final Carried carried;
    private final Journal journal;
    private final Escrow escrow;
    private final Inbox inbox;
    private final Workload workload;
    private final Payroll payroll;
    private final HostPool pool;
    private final Intake intake;
    private final Recruiter recruiter;
    private @Nullable Forecast forecast;
    private @Nullable Training training;
    private @Nullable Outcome delivered;

    JobRun(JobKey key, JobSpec given, Carried carried, Escrow escrow, Inbox inbox) {
        this.key = key;
        this.inbox = inbox;
        this.job = given.atSites(carried.plan().siteNames());
        this.carried = carried;
        this.forecast = carried.forecast();
        this.journal = new Journal(carried.journal());
        this.escrow = escrow;
        this.workload = new Workload(job, carried.plan());
        this.payroll = new Payroll(carried.payroll(), workload.price(), escrow::deposited, Workflow::await);
        this.pool = new HostPool(carried.pool(), journal, payroll, job.timeouts());
        this.intake = new Intake(job, carried.plan(), journal, pool, forecast == null ? null : forecast.profile());
        this.recruiter = new Recruiter(key, job, journal, pool, intake);
        this.training = forecast == null ? null : training(forecast);
    }

    /** Posts the offers. In a job's first run, waits for the first hosts and estimates from their calibrations. */
    void findHostsAndEstimate() {
        recruiter.start();
        if (training == null) {
            Listing.show(JobState.AWAITING_HOSTS);
            Sha256 profile = intake.gather();
            forecast = Forecast.of(job, carried.plan(), profile, pool.hosts());
            training = training(forecast);
        }
        Listing.show(JobState.TRAINING);
    }

    /** Estimates from whichever hosts are free now. */
    Forecast estimate(Duration forTheFirstHost) {
        recruiter.start();
        List<HeldHost> hosts = intake.sample(forTheFirstHost);
        return Forecast.of(job, carried.plan(), carried.plan().calibration().profile(), hosts);
    }

    /** Waits until the escrow covers the next round, or before the first the whole estimate. It holds no host meanwhile. */
    void awaitFunds() {
        int round = progress().round();
        boolean first = round == 0 && payroll.earnedRows().isEmpty();
        payroll.expect(workload.trainingRows(round, job.training().rounds()));
        long rows = first ? workload.rows(0, job.training().rounds()) : workload.trainingRows(round, round + 1);
        if (payroll.missingFor(rows) == 0) {
            return;
        }
        callOffTasks();
        releaseHosts("the job is waiting for funds");
        Listing.show(JobState.AWAITING_FUNDS);
        payroll.awaitCover(rows);
        Listing.show(JobState.TRAINING);
        recruiter.start();
        if (first) {
            var unusedAsPinned = intake.gather();
        }
    }

    boolean wantsAnotherRound() {
        return !isFinished() && !inbox.isStopRequested();
    }

    void trainVerifyAndAggregate() {
        requireNonNull(training).runRound();
    }

    /** Replays what rests on the word of hosts that this job or another has convicted, and undoes what is false. */
    void reviewConvictedHostsWork() {
        distrustBannedHosts();
        requireNonNull(training).reviewSuspects();
    }

    void callOffTasks() {
        requireNonNull(training).pause();
    }

    /** Whether to give up the round under way: the history is full, or the job is to stop and is only waiting. */
    boolean mustBreakOff() {
        // A review that waits for funds would wait again in the next run, and no model is handed over before it.
        boolean mayStop = inbox.isStopRequested() && (isSettled() || state() != JobState.AWAITING_FUNDS);
        return HistoryBudget.ROUND.isSpent() || ((mayStop || HistoryBudget.OFFERS.isSpent()) && state().isWaiting());
    }

    void forfeit(HostName host) {
        payroll.forfeit(host);
    }

    Map<HostName, Long> earned() {
        return payroll.earned();
    }

    private Training training(Forecast settled) {
        Terms terms = new Terms(key, job, carried.plan(), settled.profile(), settled.secondsPerStep());
        return new Training(terms, journal, pool, carried.progress());
    }

    /** Returns false if the job has to go on: it has rounds left, or some are in doubt or have to be trained again. */
    boolean deliverModel() {
        // Measuring the model takes time, in which another job may convict one of its hosts.
        return mayEnd() && measureModel() && mayEnd();
    }

    private boolean mayEnd() {
        distrustBannedHosts();
        return isSettled() && !wantsAnotherRound();
    }

    private boolean measureModel() {
        if (training == null || progress().round() == 0) {
            return true;
        }
        delivered = training.tidyDuring(training::deliver).orElse(null);
        return delivered != null;
    }

    boolean isFinished() {
        return progress().isFinished(job.training());
    }

    /** Whether no finished round is in doubt, so that the model may be handed over. */
    private boolean isSettled() {
        return progress().round() == 0 || journal.nextSuspect().isEmpty();
    }

    private void distrustBannedHosts() {
        for (HostName banned : inbox.takeBans()) {
            payroll.forfeit(banned);
            journal.suspect(banned);
        }
    }

    /** Ends all that this run has under way, keeps the hosts, and returns the progress in a size that can be carried. */
    Progress windDown() {
        recruiter.stop();
        pool.awaitReleases();
        return training == null ? progress().compacted() : training.tidyDuring(progress()::compacted);
    }

    Carried carry(Progress progress) {
        distrustBannedHosts();
        return new Carried(
                carried.plan(),
                forecast,
                progress,
                journal.save(),
                pool.save(),
                payroll.save(),
                escrow.carried(),
                inbox.isStopRequested());
    }

    /** Even if the workflow has been cancelled. */
    void releaseHostsRegardless(String reason) {
        Workflow.newDetachedCancellationScope(() -> releaseHosts(reason)).run();
    }

    private void releaseHosts(String reason) {
        recruiter.stop();
        pool.releaseAll(reason);
    }

    JobState state() {
        if (payroll.missing() > 0) {
            return JobState.AWAITING_FUNDS;
        }
        if (training != null && intake.isGathering()) {
            return JobState.AWAITING_HOSTS;
        }
        if (training == null) {
            return intake.isCalibrating() ? JobState.ESTIMATING : JobState.AWAITING_HOSTS;
        }
        List<JobStatus.Stage> stages =
                training.shards().stream().map(JobStatus.Shard::stage).toList();
        if (stages.contains(JobStatus.Stage.TRAINING)) {
            return JobState.TRAINING;
        }
        boolean stuck = stages.contains(JobStatus.Stage.WAITING) && !stages.contains(JobStatus.Stage.VERIFYING);
        return stuck ? JobState.AWAITING_HOSTS : JobState.VERIFYING;
    }

    Payments payments() {
        return Payments.running(escrow.deposited(), payroll.earned(), payroll.missing());
    }

    JobSpec spec() {
        return job;
    }

    Snapshot snapshot() {
        return new Snapshot(key, workload, forecast, training, progress(), delivered, journal.save(), pool);
    }

    /** Changes with every round, event and host. */
    List<Integer> news() {
        return List.of(progress().round(), journal.notesTaken(), pool.size());
    }

    private Progress progress() {
        return training == null ? carried.progress() : training.progress();
    }
}
