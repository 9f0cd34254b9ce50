package dev.assay.orchestration.job;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.Recruiter;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verifies;
import dev.assay.workflow.work.Calibration;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which numeric profiles a job's hosts may have, and whom its first round waits for. */
interface ProfileRule {
    /** Round 1 waits for the hosts that have already answered, but not for one that takes its time. */
    Duration FOR_CALIBRATIONS = Duration.ofSeconds(20);

    /** Waits for the first hosts, and returns the job's profile. */
    Sha256 gather(Recruiter recruiter);

    boolean isGathering();

    Optional<Objection> objection(Calibration calibration);

    /** Waits a while for any host to answer, and then for those that are calibrating. */
    static void awaitWhoeverComes(Duration forTheFirst, Recruiter recruiter, HeldHosts held) {
        Workflow.await(forTheFirst, () -> recruiter.isAdmitting() || held.size() > 0);
        Workflow.await(FOR_CALIBRATIONS, () -> !recruiter.isAdmitting());
    }

    /** The most hosts that share a profile. Of groups that are large enough, one with a referee comes first. */
    static List<HeldHost> largestGroup(HeldHosts held, JobSpec job) {
        Comparator<List<HeldHost>> byReferee = Comparator.comparing(
                group -> group.size() >= job.hosts().min() && group.stream().anyMatch(HeldHost::trusted));
        return held.all().stream()
                .collect(Collectors.groupingBy(host -> host.calibration().profile(), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .max(byReferee.thenComparingInt(List::size))
                .orElse(List.of());
    }

    /** Where nothing is replayed, hosts may compute as they like. Each is waited for by its own shard. */
    record Any(Plan plan, HeldHosts held) implements ProfileRule {
        @Override
        public Sha256 gather(Recruiter recruiter) {
            awaitWhoeverComes(Duration.ofSeconds(5), recruiter, held);
            return plan.calibration().profile();
        }

        @Override
        public boolean isGathering() {
            return false;
        }

        @Override
        public Optional<Objection> objection(Calibration calibration) {
            return Optional.empty();
        }
    }

    /** Replay takes one profile for all: the referee's, or else that of the largest group among the first hosts. */
    final class Same implements ProfileRule {
        private final JobSpec job;
        private final Plan plan;
        private final HeldHosts held;
        private @Nullable Sha256 profile;
        private boolean gathering;

        Same(JobSpec job, Plan plan, HeldHosts held, @Nullable Sha256 pinned) {
            this.job = job;
            this.plan = plan;
            this.held = held;
            this.gathering = pinned == null;
            Verifies earlier = job.verifies();
            this.profile =
                    plan.refereed() ? plan.calibration().profile() : earlier == null ? pinned : earlier.profile();
        }

        @Override
        public Sha256 gather(Recruiter recruiter) {
            gathering = true;
            do {
                Workflow.await(this::hasEnough);
                Workflow.await(FOR_CALIBRATIONS, () -> !recruiter.isAdmitting());
            } while (!hasEnough());
            Sha256 pinned = largestGroup(held, job).get(0).calibration().profile();
            profile = pinned;
            gathering = false;
            for (HeldHost host : held.all()) {
                objection(host.calibration()).ifPresent(why -> held.refuse(host.name(), host.lease(), why));
            }
            return pinned;
        }

        @Override
        public boolean isGathering() {
            return gathering;
        }

        @Override
        public Optional<Objection> objection(Calibration calibration) {
            return Objection.byProfile(
                    calibration, profile, plan.refereed() ? plan.calibration().numerics() : null);
        }

        private boolean hasEnough() {
            return largestGroup(held, job).size() >= job.hosts().min();
        }
    }
}
