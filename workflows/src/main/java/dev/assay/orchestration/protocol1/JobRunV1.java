package dev.assay.orchestration.protocol1;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.job.Listing;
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
import dev.assay.workflow.status.Payments;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a prepared job within one run of its workflow, put together from what the last run carried over. */
final class JobRunV1 {
    private final JobKey key;
    private final JobSpec job;
    private final CarriedV1 carried;
    private final JournalV1 journal;
    private final EscrowV1 escrow;
    private final InboxV1 inbox;
    private final Workload workload;
    private final Payroll payroll;
    private final HostPoolV1 pool;
    private final IntakeV1 intake;
    private final RecruiterV1 recruiter;
    private @Nullable Forecast forecast;
    private @Nullable TrainingV1 training;
    private @Nullable Outcome delivered;

    JobRunV1(JobKey key, JobSpec given, CarriedV1 carried, EscrowV1 escrow, InboxV1 inbox) {
        this.key = key;
        this.inbox = inbox;
        this.job = given.atSites(carried.plan().siteNames());
        this.carried = carried;
        this.forecast = carried.forecast();
        this.journal = new JournalV1(carried.journal());
        this.escrow = escrow;
        this.workload = new Workload(job, carried.plan());
        this.payroll = new Payroll(carried.payroll(), workload.price(), escrow::deposited, Workflow::await);
        this.pool = new HostPoolV1(carried.pool(), journal, payroll, job.timeouts());
        this.intake = new IntakeV1(job, carried.plan(), journal, pool, forecast == null ? null : forecast.profile());
        this.recruiter = new RecruiterV1(key, job, journal, pool, intake);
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

    /** Whether to give up the round: the job is carried over, its history is full, or it is to stop and only waits. */
    boolean mustBreakOff() {
        // A review that waits for funds would wait again in the next run, and no model is handed over before it.
        boolean mayStop = inbox.isStopRequested() && (isSettled() || state() != JobState.AWAITING_FUNDS);
        return inbox.isCarryOverRequested()
                || HistoryBudgetV1.ROUND.isSpent()
                || ((mayStop || HistoryBudgetV1.OFFERS.isSpent()) && state().isWaiting());
    }

    void forfeit(HostName host) {
        payroll.forfeit(host);
    }

    Map<HostName, Long> earned() {
        return payroll.earned();
    }

    private TrainingV1 training(Forecast settled) {
        Terms terms = new Terms(key, job, carried.plan(), settled.profile(), settled.secondsPerStep());
        return new TrainingV1(terms, journal, pool, carried.progress(), this::keepFundsForTheRest);
    }

    /** A round that is given up for the carry-over is trained again, so it is paid only if the escrow can spare that. */
    private void keepFundsForTheRest() {
        if (inbox.isCarryOverRequested()
                && payroll.missingFor(
                                workload.rows(progress().round(), job.training().rounds()))
                        > 0) {
            payroll.discardRound();
        }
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
    ProgressV1 windDown() {
        recruiter.stop();
        pool.awaitReleases();
        return training == null ? progress().compacted() : training.tidyDuring(progress()::compacted);
    }

    CarriedV1 carry(ProgressV1 progress) {
        distrustBannedHosts();
        return new CarriedV1(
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

    SnapshotV1 snapshot() {
        return new SnapshotV1(key, workload, forecast, training, progress(), delivered, journal.save(), pool);
    }

    private ProgressV1 progress() {
        return training == null ? carried.progress() : training.progress();
    }
}
