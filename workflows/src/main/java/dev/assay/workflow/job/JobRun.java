package dev.assay.workflow.job;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.ledger.Escrow;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.pool.HostPool;
import dev.assay.workflow.pool.Intake;
import dev.assay.workflow.pool.Recruiter;
import dev.assay.workflow.round.Outcome;
import dev.assay.workflow.round.Progress;
import dev.assay.workflow.round.Stopping;
import dev.assay.workflow.round.Terms;
import dev.assay.workflow.round.Training;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Effort;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.Payments;
import dev.assay.workflow.status.RoundStatus;
import java.time.Duration;
import java.util.Deque;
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
    private final Workload workload;
    private final Payroll payroll;
    private final HostPool pool;
    private final Intake intake;
    private final Recruiter recruiter;
    private @Nullable Forecast forecast;
    private @Nullable Training training;
    private @Nullable Outcome delivered;

    JobRun(JobKey key, JobSpec given, Carried carried, Escrow escrow) {
        this.key = key;
        this.job = given.atSites(carried.plan().siteNames());
        this.carried = carried;
        this.forecast = carried.forecast();
        this.journal = new Journal(carried.journal());
        this.escrow = escrow;
        this.workload = new Workload(job, carried.plan());
        this.payroll = new Payroll(carried.payroll(), workload.price(), escrow::deposited);
        this.pool = new HostPool(carried.pool(), journal, payroll, job.timeouts());
        this.intake = new Intake(job, carried.plan(), journal, pool, forecast == null ? null : forecast.profile());
        this.recruiter = new Recruiter(key, job, journal, pool, intake);
        this.training = forecast == null ? null : training(forecast);
    }

    /** Posts the offers. In a job's first run, waits for the first hosts and estimates from their calibrations. */
    Training findHosts() {
        recruiter.start();
        if (training == null) {
            Listing.show(JobState.AWAITING_HOSTS);
            Sha256 profile = intake.gather();
            forecast = Forecast.of(job, carried.plan(), profile, pool.hosts());
            training = training(forecast);
        }
        return training;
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
        requireNonNull(training).pause();
        releaseHosts("the job is waiting for funds");
        Listing.show(JobState.AWAITING_FUNDS);
        payroll.awaitCover(rows);
        Listing.show(JobState.TRAINING);
        recruiter.start();
        if (first) {
            var unusedAsPinned = intake.gather();
        }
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

    /** Settles which model the job delivers, and returns false if that has to be trained again first. */
    boolean deliver() {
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
    boolean isSettled() {
        return progress().round() == 0 || journal.nextSuspect().isEmpty();
    }

    /** Takes these hosts from the queue, to be dropped and their work checked again. */
    void distrust(Deque<HostName> banned) {
        while (!banned.isEmpty()) {
            payroll.forfeit(banned.element());
            journal.suspect(banned.remove());
        }
    }

    /** Ends all that this run has under way, keeps the hosts, and returns the progress in a size that can be carried. */
    Progress windDown() {
        recruiter.stop();
        pool.awaitReleases();
        return training == null ? progress().compacted() : training.tidyDuring(progress()::compacted);
    }

    Carried carry(Progress progress, boolean stopRequested) {
        return new Carried(
                carried.plan(),
                forecast,
                progress,
                journal.save(),
                pool.save(),
                payroll.save(),
                escrow.carried(),
                stopRequested);
    }

    void releaseHosts(String reason) {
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

    JobStatus status(JobState state, @Nullable String error, Payments payments) {
        Progress progress = progress();
        Journal.Saved events = journal.save();
        Outcome model = delivered != null && state.hasModel()
                ? delivered
                : new Outcome(progress.round(), progress.weights(), null);
        RoundStatus scores = model.round() == 0 ? null : progress.rounds().get(model.round() - 1);
        return new JobStatus(
                JobStatus.VERSION,
                key.id(),
                key.run(),
                state,
                error,
                progress.round(),
                job.training().rounds(),
                state == JobState.COMPLETED
                        ? Stopping.finish(job.training(), progress.rounds()).orElse(null)
                        : null,
                model.round(),
                model.loss() != null || scores == null ? model.accuracy() : scores.accuracy(),
                model.loss() != null || scores == null ? model.loss() : Double.valueOf(scores.loss()),
                model.metrics(),
                model.weights().sha256(),
                job.weights() == null ? null : carried.plan().initial().sha256(),
                forecast == null ? null : forecast.estimate(),
                state.ended() && forecast != null ? outcome(progress) : null,
                training == null ? null : Assurance.verification(training.terms(), progress),
                training == null ? null : training.terms().isReproducible(),
                Assurance.tradeOffs(job),
                training == null ? null : Assurance.federation(training.terms(), model),
                events.reassignments(),
                events.rollbacks(),
                events.convictions(),
                pool.hosts().stream().map(HeldHost::name).toList(),
                training == null ? List.of() : training.shards(),
                progress.rounds(),
                events.notes(),
                payments,
                new JobStatus.Stored(model.weights().sealed(), carried.plan().dataset()));
    }

    /** What is paid for beyond the model's own rounds is counted as verification: replays, and rounds that were undone. */
    private Effort outcome(Progress progress) {
        long trained = progress.rounds().stream().mapToLong(RoundStatus::rows).sum();
        long all = payroll.earnedRows().values().stream()
                .mapToLong(Long::longValue)
                .sum();
        return new Effort(
                workload.price().tflops(trained),
                workload.price().tflops(Math.max(0, all - trained)),
                progress.rounds().stream()
                                .mapToLong(round -> Math.round(round.seconds() * 1_000))
                                .sum()
                        / 1_000.0,
                payroll.earned().values().stream().mapToLong(Long::longValue).sum());
    }

    private Progress progress() {
        return training == null ? carried.progress() : training.progress();
    }
}
