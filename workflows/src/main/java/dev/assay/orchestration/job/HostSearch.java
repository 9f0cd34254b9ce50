package dev.assay.orchestration.job;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.flow.Branch;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.HostPool;
import dev.assay.orchestration.pool.Recruiter;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.waiting.HostNeeds;
import dev.assay.workflow.waiting.Waiting;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers a job's hosts, says why it is waiting for them, and lets them go. */
final class HostSearch {
    private static final int MANY_HOSTS = 100;

    private final JobSpec job;
    private final HeldHosts held;
    private final ProfileRule profiles;
    private final Recruiter recruiter;
    private final HostNeeds needs;
    private final HostWatch watch;

    HostSearch(JobSpec job, JobHosts wanted, ProfileRule profiles, HostPool pool, Journal journal) {
        this.job = job;
        this.held = pool.held();
        this.profiles = profiles;
        this.recruiter = new Recruiter(wanted, job.hosts().max(), job.hosts().only(), journal, held);
        this.needs = wanted.needs();
        this.watch = new HostWatch(needs, held, pool.conduct());
    }

    /** From now on, looks for the reason whenever the job lacks hosts. */
    void watch(Supplier<JobState> state) {
        watch.start(() -> lacksHosts(state.get()));
    }

    /** For a job that has had its first hosts. */
    void postOffers() {
        recruiter.start();
    }

    /** Posts the offers, waits for the first hosts, and returns their profile. */
    Sha256 gather() {
        Branch<Sha256> gathered = Branch.start(() -> profiles.gather(recruiter));
        Branch<Boolean> offering = Branch.start(() -> {
            if (profiles.isGathering() && job.hosts().min() > 1) {
                new HostTurns(job, needs, held, recruiter).takeUntil(gathered::isDone);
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

    /** Whichever hosts are free now, and alike. */
    List<HeldHost> gatherWhoeverComes(Duration forTheFirst) {
        recruiter.start();
        ProfileRule.awaitWhoeverComes(forTheFirst, recruiter, held);
        return ProfileRule.largestGroup(held, job);
    }

    boolean isGathering() {
        return profiles.isGathering();
    }

    /** Whether it has gathered so many that to begin afresh would fill another history. */
    boolean isFarIntoGathering() {
        return profiles.isGathering() && held.size() > MANY_HOSTS;
    }

    boolean isAdmitting() {
        return recruiter.isAdmitting();
    }

    /** Missing unless the job waits for hosts, and has for a moment. */
    @Nullable
    Waiting waiting(JobState state) {
        return lacksHosts(state)
                ? watch.waiting(profiles.isGathering() ? job.hosts().min() : 1)
                : null;
    }

    int looks() {
        return watch.looks();
    }

    /** Keeps the hosts that are held. */
    void withdrawOffers() {
        recruiter.stop();
        held.awaitReleases();
    }

    void release(String reason) {
        recruiter.stop();
        held.releaseAll(reason);
    }

    /** Even if the workflow has been cancelled. */
    void releaseRegardless(String reason) {
        Workflow.newDetachedCancellationScope(() -> release(reason)).run();
    }

    /** Also while hosts come, fail their calibration and come again. */
    private boolean lacksHosts(JobState state) {
        return state == JobState.AWAITING_HOSTS
                || (state == JobState.ESTIMATING && !held.setbacks().isEmpty());
    }
}
