package dev.assay.orchestration.job;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.flow.HistoryBudget;
import dev.assay.orchestration.ledger.Escrow;
import dev.assay.orchestration.pool.HostPool;
import dev.assay.orchestration.round.Progress;
import dev.assay.orchestration.round.RoundWiring;
import dev.assay.orchestration.round.Training;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.job.Segments;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.job.Workload;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.RoundStatus;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps of a prepared job within one run of its workflow, from what the last run carried over. */
final class JobRun {

    private final JobKey key;
    private final JobSpec job;
    private final Carried carried;
    private final Journal journal;
    private final Escrow escrow;
    private final ReceivedSignals inbox;
    private final Workload workload;
    private final JobFunds funds;
    private final HostPool pool;
    private final DataLocation data;
    private final HostSearch hosts;
    private @Nullable Forecast forecast;
    private @Nullable Training training;
    private @Nullable Outcome delivered;

    JobRun(JobKey key, Carried carried, Escrow escrow, ReceivedSignals inbox) {
        Plan plan = carried.plan();
        this.key = key;
        this.carried = carried;
        this.escrow = escrow;
        this.inbox = inbox;
        this.job = Segments.resolve(carried.job().atSites(plan.siteNames()), plan);
        this.data = DataLocation.of(job);
        this.forecast = carried.forecast();
        this.journal = new Journal(carried.journal());
        this.workload = new Workload(Segments.budgeted(job), plan);

        this.pool = HostPool.restore(carried.pool(), journal, job.timeouts());
        this.funds = new JobFunds(
                key,
                carried,
                workload,
                escrow,
                pool.held(),
                journal,
                () -> progress().round());
        ProfileRule profiles = data.profileRule(plan, pool.held(), forecast == null ? null : forecast.profile());
        var wanted = new JobHosts(
                key,
                job,
                plan,
                journal,
                funds.payroll(),
                funds.backing(),
                pool.held(),
                pool.conduct(),
                profiles,
                inbox);
        this.hosts = new HostSearch(job, wanted, profiles, pool, journal);
        this.training = forecast == null ? null : training(forecast);
    }

    JobFunds funds() {
        return funds;
    }

    HostSearch hosts() {
        return hosts;
    }

    /** Posts the offers. In a job's first run, waits for the first hosts and estimates from their calibrations. */
    void findHostsAndEstimate() {
        hosts.watch(this::state);
        if (training != null) {
            hosts.postOffers();
        } else {
            Listing.show(JobState.AWAITING_HOSTS);
            Sha256 profile = hosts.gather();
            forecast = Forecast.of(
                    workload.job(), carried.plan(), profile, pool.held().all());
            training = training(forecast);
        }
        Listing.show(JobState.TRAINING);
    }

    /** Estimates from whichever hosts are free now. */
    Forecast estimate(Duration forTheFirstHost) {
        return Forecast.of(
                workload.job(),
                carried.plan(),
                carried.plan().calibration().profile(),
                hosts.gatherWhoeverComes(forTheFirstHost));
    }

    /** Waits until the escrow covers the next round, or before the first the whole estimate. It holds no host meanwhile. */
    void awaitFunds() {
        boolean first = funds.areUntouched();
        long rows = funds.budgetNextRound(requireNonNull(forecast).estimate());
        if (hasBegunNextRound() || funds.payroll().missingFor(rows) == 0) {
            return;
        }
        callOffTasks();
        hosts.release("the job is waiting for funds");
        Listing.show(JobState.AWAITING_FUNDS);
        funds.payroll().awaitCover(rows);
        Listing.show(JobState.TRAINING);
        if (first) {
            var unusedAsPinned = hosts.gather();
        } else {
            hosts.postOffers();
        }
    }

    /** A round that has begun is seen through, so that its hosts are paid. */
    boolean wantsAnotherRound() {
        return !isFinished() && (!inbox.isStopRequested() || hasBegunNextRound());
    }

    boolean needsNewRun() {
        return HistoryBudget.RUN.isSpent() && !hasBegunNextRound();
    }

    private boolean hasBegunNextRound() {
        return training != null && training.hasBegunNextRound();
    }

    void trainVerifyAndAggregate() {
        requireNonNull(training).runRound(() -> !inbox.isStopRequested() && !HistoryBudget.RUN.isSpent());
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
        boolean full = HistoryBudget.OFFERS.isSpent() && !hosts.isFarIntoGathering();
        return HistoryBudget.ROUND.isSpent() || ((mayStop || full) && state().isWaiting());
    }

    private Training training(Forecast settled) {
        Terms terms = new Terms(key, job, carried.plan(), settled.profile(), settled.secondsPerStep());
        return data.training(
                new RoundWiring(terms, journal, funds.payroll(), funds.backing(), pool), carried.progress());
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
            funds.forfeit(banned);
            journal.suspect(banned);
        }
    }

    /** Ends all that this run has under way, keeps the hosts, and returns the progress in a size that can be carried. */
    Progress windDown() {
        hosts.withdrawOffers();
        return training == null ? progress().compacted() : training.tidyDuring(progress()::compacted);
    }

    Carried carry(Progress progress) {
        distrustBannedHosts();
        return new Carried(
                carried.protocol(),
                carried.job(),
                carried.plan(),
                forecast,
                progress,
                journal.save(),
                pool.save(),
                funds.payroll().save(),
                escrow.carried(),
                inbox.isStopRequested(),
                funds.backing().save());
    }

    JobState state() {
        if (funds.missing() > 0) {
            return JobState.AWAITING_FUNDS;
        }
        if (training != null && hosts.isGathering()) {
            return JobState.AWAITING_HOSTS;
        }
        if (training == null) {
            return hosts.isAdmitting() ? JobState.ESTIMATING : JobState.AWAITING_HOSTS;
        }
        List<JobStatus.Stage> stages =
                training.shards().stream().map(JobStatus.Shard::stage).toList();
        if (stages.contains(JobStatus.Stage.TRAINING)) {
            return JobState.TRAINING;
        }
        boolean stuck = stages.contains(JobStatus.Stage.WAITING) && !stages.contains(JobStatus.Stage.VERIFYING);
        return stuck ? JobState.AWAITING_HOSTS : JobState.VERIFYING;
    }

    List<RoundStatus> rounds() {
        return progress().rounds();
    }

    JobSpec spec() {
        return job;
    }

    Snapshot snapshot() {
        return new Snapshot(
                key,
                carried.protocol(),
                workload,
                data,
                forecast,
                training == null ? null : training.terms(),
                training == null ? List.of() : training.shards(),
                progress(),
                delivered,
                journal.save(),
                List.copyOf(pool.held().names()),
                funds.payroll());
    }

    /** Changes with every round, event and host. */
    List<Integer> news() {
        return List.of(progress().round(), journal.notesTaken(), pool.held().size());
    }

    private Progress progress() {
        return training == null ? carried.progress() : training.progress();
    }
}
