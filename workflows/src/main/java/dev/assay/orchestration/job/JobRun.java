package dev.assay.orchestration.job;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.flow.Branch;
import dev.assay.orchestration.flow.HistoryBudget;
import dev.assay.orchestration.ledger.Backing;
import dev.assay.orchestration.ledger.ChainBacking;
import dev.assay.orchestration.ledger.Escrow;
import dev.assay.orchestration.pool.HostPool;
import dev.assay.orchestration.pool.Recruiter;
import dev.assay.orchestration.round.Progress;
import dev.assay.orchestration.round.RoundWiring;
import dev.assay.orchestration.round.Training;
import dev.assay.workflow.chain.ChainPayroll;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.job.Segments;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.job.Workload;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Effort;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.Payments;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.waiting.HostNeeds;
import dev.assay.workflow.waiting.Waiting;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a prepared job within one run of its workflow, put together from what the last run carried over. */
final class JobRun {
    private static final int MANY_HOSTS = 100;

    private final JobKey key;
    private final JobSpec job;
    private final Carried carried;
    private final Journal journal;
    private final Escrow escrow;
    private final ReceivedSignals inbox;
    private final Workload workload;
    private final Payroll payroll;
    private final Backing backing;
    private final HostPool pool;
    private final DataLocation data;
    private final ProfileRule profiles;
    private final Recruiter recruiter;
    private final HostNeeds needs;
    private final HostWatch watch;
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
        this.payroll = new Payroll(carried.payroll(), workload.price(), this::usableDeposits, Workflow::await);
        this.pool = HostPool.restore(carried.pool(), journal, job.timeouts());
        ChainPayroll.Saved chain = carried.chain();
        this.backing = chain == null
                ? Backing.OWNERS_WORD
                : new ChainBacking(
                        key,
                        new ChainPayroll(chain, workload.terms(chain.book()), escrow::deposited),
                        this::reservableAhead,
                        pool.held(),
                        job.timeouts(),
                        journal);
        this.profiles = data.profileRule(plan, pool.held(), forecast == null ? null : forecast.profile());
        var wanted =
                new JobHosts(key, job, plan, journal, payroll, backing, pool.held(), pool.conduct(), profiles, inbox);
        this.recruiter = new Recruiter(wanted, job.hosts().max(), job.hosts().only(), journal, pool.held());
        this.needs = wanted.needs();
        this.watch = new HostWatch(needs, pool.held(), pool.conduct());
        this.training = forecast == null ? null : training(forecast);
    }

    /** Posts the offers. In a job's first run, waits for the first hosts and estimates from their calibrations. */
    void findHostsAndEstimate() {
        watch.start(this::lacksHosts);
        if (training != null) {
            recruiter.start();
        } else {
            Listing.show(JobState.AWAITING_HOSTS);
            Sha256 profile = gather();
            forecast = Forecast.of(
                    workload.job(), carried.plan(), profile, pool.held().all());
            training = training(forecast);
        }
        Listing.show(JobState.TRAINING);
    }

    /** Estimates from whichever hosts are free now. */
    Forecast estimate(Duration forTheFirstHost) {
        recruiter.start();
        ProfileRule.awaitWhoeverComes(forTheFirstHost, recruiter, pool.held());
        List<HeldHost> hosts = ProfileRule.largestGroup(pool.held(), job);
        return Forecast.of(
                workload.job(), carried.plan(), carried.plan().calibration().profile(), hosts);
    }

    /** Waits until the escrow covers the next round, or before the first the whole estimate. It holds no host meanwhile. */
    void awaitFunds() {
        int round = progress().round();
        boolean first = round == 0 && payroll.earnedRows().isEmpty();
        payroll.expect(workload.trainingRows(round, job.training().rounds()));
        Effort estimate = requireNonNull(forecast).estimate();
        long rows = first
                ? workload.price().rows(estimate.tflops() + estimate.verificationTflops()) + workload.marginRows()
                : workload.trainingRows(round, round + 1);
        if (hasBegunNextRound() || payroll.missingFor(rows) == 0) {
            return;
        }
        callOffTasks();
        releaseHosts("the job is waiting for funds");
        Listing.show(JobState.AWAITING_FUNDS);
        payroll.awaitCover(rows);
        Listing.show(JobState.TRAINING);
        if (first) {
            var unusedAsPinned = gather();
        } else {
            recruiter.start();
        }
    }

    /** Posts the offers, waits for the first hosts, and returns their profile. */
    private Sha256 gather() {
        Branch<Sha256> gathered = Branch.start(() -> profiles.gather(recruiter));
        Branch<Boolean> offering = Branch.start(() -> {
            if (profiles.isGathering() && job.hosts().min() > 1) {
                new HostTurns(job, needs, pool.held(), recruiter).takeUntil(gathered::isDone);
            } else {
                recruiter.start();
            }
            return true;
        });
        try {
            watch.awaitUnlessTheModelFails(() -> offering.hasFailed() || (gathered.isDone() && offering.isDone()));
            var unusedUnlessFailed = offering.get();
            return gathered.get();
        } finally {
            offering.cancel();
            gathered.cancel();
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

    void payWhatIsDue() {
        backing.afterRound(payroll);
    }

    void callOffTasks() {
        requireNonNull(training).pause();
    }

    /** Whether to give up the round under way: the history is full, or the job is to stop and is only waiting. */
    boolean mustBreakOff() {
        // A review that waits for funds would wait again in the next run, and no model is handed over before it.
        boolean mayStop = inbox.isStopRequested() && (isSettled() || state() != JobState.AWAITING_FUNDS);
        // The next run would begin to gather afresh, and many hosts take many events.
        boolean full = HistoryBudget.OFFERS.isSpent()
                && !(profiles.isGathering() && pool.held().size() > MANY_HOSTS);
        return HistoryBudget.ROUND.isSpent() || ((mayStop || full) && state().isWaiting());
    }

    void forfeit(HostName host) {
        payroll.forfeit(host);
    }

    Map<HostName, Long> earned() {
        return backing.payable(payroll.earned());
    }

    /** Pays the hosts, and refunds the rest. */
    Payments settle() {
        return Payments.settled(escrow.settle(backing.close(payroll.earned()))).on(backing.book());
    }

    private long usableDeposits() {
        return escrow.deposited() - backing.stranded(payroll);
    }

    /** A host's share of the work that is left, as far as the job could finish without it and one round more. */
    private long reservableAhead() {
        long left = workload.rows(progress().round(), job.training().rounds());
        long spare = Math.max(0, payroll.leftAfter(left + workload.rows(0, 1)));
        return Math.min(spare, workload.price().cover(left))
                / Math.max(2, pool.held().size());
    }

    private Training training(Forecast settled) {
        Terms terms = new Terms(key, job, carried.plan(), settled.profile(), settled.secondsPerStep());
        return data.training(new RoundWiring(terms, journal, payroll, backing, pool), carried.progress());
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
        pool.held().awaitReleases();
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
                payroll.save(),
                escrow.carried(),
                inbox.isStopRequested(),
                backing.save());
    }

    /** Even if the workflow has been cancelled. */
    void releaseHostsRegardless(String reason) {
        Workflow.newDetachedCancellationScope(() -> releaseHosts(reason)).run();
    }

    private void releaseHosts(String reason) {
        recruiter.stop();
        pool.held().releaseAll(reason);
    }

    JobState state() {
        if (missingCredits() > 0) {
            return JobState.AWAITING_FUNDS;
        }
        if (training != null && profiles.isGathering()) {
            return JobState.AWAITING_HOSTS;
        }
        if (training == null) {
            return recruiter.isAdmitting() ? JobState.ESTIMATING : JobState.AWAITING_HOSTS;
        }
        List<JobStatus.Stage> stages =
                training.shards().stream().map(JobStatus.Shard::stage).toList();
        if (stages.contains(JobStatus.Stage.TRAINING)) {
            return JobState.TRAINING;
        }
        boolean stuck = stages.contains(JobStatus.Stage.WAITING) && !stages.contains(JobStatus.Stage.VERIFYING);
        return stuck ? JobState.AWAITING_HOSTS : JobState.VERIFYING;
    }

    /** Missing unless it waits for hosts, and has for a moment. */
    @Nullable
    Waiting waiting() {
        return lacksHosts() ? watch.waiting(profiles.isGathering() ? job.hosts().min() : 1) : null;
    }

    /** Also while hosts come, fail their calibration and come again. */
    private boolean lacksHosts() {
        JobState state = state();
        return state == JobState.AWAITING_HOSTS
                || (state == JobState.ESTIMATING && !pool.held().setbacks().isEmpty());
    }

    Payments payments() {
        return Payments.running(escrow.deposited(), earned(), missingCredits()).on(backing.book());
    }

    long missingCredits() {
        return Math.max(payroll.missing(), backing.missing());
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
                payroll);
    }

    /** Changes with every round, event and host. */
    List<Integer> news() {
        return List.of(progress().round(), journal.notesTaken(), pool.held().size());
    }

    int looksAtHosts() {
        return watch.looks();
    }

    private Progress progress() {
        return training == null ? carried.progress() : training.progress();
    }
}
