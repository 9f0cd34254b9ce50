package dev.assay.workflow.job;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.pool.HostPool;
import dev.assay.workflow.pool.Intake;
import dev.assay.workflow.pool.Recruiter;
import dev.assay.workflow.round.Progress;
import dev.assay.workflow.round.Terms;
import dev.assay.workflow.round.Training;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.RoundStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The parts of a prepared job within one run of its workflow, put together from what the last run carried over. */
final class JobRun {
    private final JobKey key;
    private final JobSpec job;
    private final Carried carried;
    private final Journal journal;
    private final HostPool pool;
    private final Intake intake;
    private final Recruiter recruiter;
    private @Nullable Forecast forecast;
    private @Nullable Training training;

    JobRun(JobKey key, JobSpec job, Carried carried) {
        this.key = key;
        this.job = job;
        this.carried = carried;
        this.forecast = carried.forecast();
        this.journal = new Journal(carried.journal());
        this.pool = new HostPool(carried.pool(), journal);
        this.intake = new Intake(job, carried.plan(), journal, pool, forecast == null ? null : forecast.profile());
        this.recruiter = new Recruiter(key, job, journal, pool, intake);
    }

    /** Posts the offers. In a job's first run, waits for the first hosts and estimates from their calibrations. */
    Training findHosts() {
        recruiter.start();
        if (forecast == null) {
            Sha256 profile = intake.gather();
            forecast = Forecast.of(job, carried.plan(), profile, pool.hosts());
        }
        Terms terms = new Terms(key, job, carried.plan(), forecast.profile(), forecast.secondsPerStep());
        training = new Training(terms, journal, pool, carried.progress());
        return training;
    }

    Optional<Training> training() {
        return Optional.ofNullable(training);
    }

    /** Winds this run down and keeps the hosts. */
    Carried handOver(BooleanSupplier stopRequested) {
        recruiter.stop();
        pool.awaitReleases();
        Progress compact = progress().compacted();
        return new Carried(
                carried.plan(), forecast, compact, journal.save(), pool.save(), stopRequested.getAsBoolean());
    }

    void releaseHosts(String reason) {
        recruiter.stop();
        pool.releaseAll(reason);
    }

    JobState state() {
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

    JobStatus status(JobState state, @Nullable String error) {
        Progress progress = progress();
        Journal.Saved events = journal.save();
        return new JobStatus(
                JobStatus.VERSION,
                key.id(),
                key.run(),
                state,
                error,
                progress.round(),
                job.training().rounds(),
                progress.last().map(RoundStatus::accuracy).orElse(null),
                progress.last().map(RoundStatus::loss).orElse(null),
                progress.weights().sha256(),
                forecast == null ? null : forecast.estimate(),
                training == null ? null : verification(training.terms(), progress),
                events.reassignments(),
                events.rollbacks(),
                events.convictions(),
                pool.hosts().stream().map(HeldHost::name).toList(),
                training == null ? List.of() : training.shards(),
                progress.rounds(),
                events.notes(),
                JobStatus.Ledger.FREE,
                new JobStatus.Stored(progress.weights().sealed(), carried.plan().dataset()));
    }

    private Progress progress() {
        return training == null ? carried.progress() : training.progress();
    }

    private static JobStatus.Verification verification(Terms terms, Progress progress) {
        Coverage coverage =
                progress.rounds().stream().map(RoundStatus::coverage).reduce(Coverage.NOTHING, Coverage::plus);
        Verify settings = terms.job().verify();
        boolean verified = settings.mode() != Verify.Mode.NONE && coverage.unverified() == 0;
        return new JobStatus.Verification(settings, terms.odds(), coverage, verified, terms.profile());
    }
}
