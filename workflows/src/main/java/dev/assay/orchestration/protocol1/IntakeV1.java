package dev.assay.orchestration.protocol1;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.pool.Deadlines;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.work.Calibration;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides whether a host that took an offer may work: its record, its conduct, and its numeric profile. */
final class IntakeV1 {
    // Round 1 waits for the hosts that have already answered, but not for one that takes its time.
    private static final Duration GATHERING = Duration.ofSeconds(20);

    private static final Duration FOR_A_FIRST_SITE = Duration.ofSeconds(5);

    private final JobSpec job;
    private final Plan plan;
    private final JournalV1 journal;
    private final HostPoolV1 pool;
    private final HostCallsV1 calls;
    private final Set<HostName> joining = new HashSet<>();
    private int identifying;
    private @Nullable Sha256 profile;
    private boolean gathered;

    IntakeV1(JobSpec job, Plan plan, JournalV1 journal, HostPoolV1 pool, @Nullable Sha256 pinnedProfile) {
        this.job = job;
        this.plan = plan;
        this.journal = journal;
        this.pool = pool;
        this.calls = new HostCallsV1(job.timeouts());
        // Each site is waited for by its own shard, and only for so long.
        this.gathered = pinnedProfile != null || job.isResident();
        this.profile = plan.refereed() ? plan.calibration().profile() : pinnedProfile;
    }

    boolean isGathering() {
        return !gathered;
    }

    boolean isCalibrating() {
        return identifying > 0 || !joining.isEmpty();
    }

    long modelBytes() {
        return plan.initial().sealed().blob().size();
    }

    /** Whether the job cannot go on with the hosts that it has. */
    boolean isShort() {
        return gathered ? pool.size() == 0 : largestGroup().size() < job.hosts().min();
    }

    /** Waits a while for any host to answer, and then for those that are calibrating. Returns the largest group. */
    List<HeldHost> sample(Duration forTheFirst) {
        Workflow.await(forTheFirst, () -> isCalibrating() || pool.size() > 0);
        Workflow.await(GATHERING, () -> !isCalibrating());
        return largestGroup();
    }

    /** Waits for enough hosts, and returns the job's profile: the referee's, or else that of the largest group. */
    Sha256 gather() {
        if (job.isResident()) {
            var unusedAsAllAreTaken = sample(FOR_A_FIRST_SITE);
            return plan.calibration().profile();
        }
        gathered = false;
        do {
            Workflow.await(() -> largestGroup().size() >= job.hosts().min());
            Workflow.await(GATHERING, () -> !isCalibrating());
        } while (largestGroup().size() < job.hosts().min());
        Sha256 pinned = largestGroup().get(0).calibration().profile();
        profile = pinned;
        gathered = true;
        for (HeldHost host : pool.hosts()) {
            unfit(host.calibration()).ifPresent(why -> refuse(host.name(), host.lease(), why));
        }
        return pinned;
    }

    /** Adds the host to the pool, or tells it why not. */
    boolean admit(HostIdentity host, Lease lease) {
        try {
            CancellationScope.throwCanceled();
            OwnerActivities.Admission admission = identify(host);
            if (!admission.genuine()) {
                // No release: it would reach the real bearer of the name.
                journal.note("a host that calls itself " + host.name() + " gets no work: " + admission.refusal());
                return false;
            }
            return joinOnce(host, lease, admission);
        } catch (CanceledFailure | ActivityFailure e) {
            pool.dismiss(host.name(), lease, "the offer was withdrawn", false);
            CancellationScope.throwCanceled();
            return false;
        }
    }

    private OwnerActivities.Admission identify(HostIdentity host) {
        identifying++;
        try {
            return Stubs.owner(host.name().value()).admit(host);
        } finally {
            identifying--;
        }
    }

    private boolean joinOnce(HostIdentity host, Lease lease, OwnerActivities.Admission admission) {
        if (!joining.add(host.name())) {
            return false;
        }
        try {
            return calibrateIfAllowed(host, lease, admission);
        } finally {
            joining.remove(host.name());
        }
    }

    private boolean calibrateIfAllowed(HostIdentity host, Lease lease, OwnerActivities.Admission admission) {
        HostName name = host.name();

        Optional<String> barred = Optional.ofNullable(admission.refusal()).or(() -> misconduct(name));
        if (barred.isPresent()) {
            return refuse(name, lease, barred.get());
        }
        Workflow.sleep(pool.conduct(name).pause());
        ReplyV1<Calibration> reply = calls.call(
                name,
                "calibration",
                Deadlines.calibration(plan),
                stub -> stub.calibrate(new HostActivities.CalibrateTask(lease, plan.recipe())));
        if (reply instanceof ReplyV1.Answer<Calibration> answer) {
            Optional<String> unfit = misconduct(name).or(() -> unfit(answer.value()));
            if (unfit.isPresent()) {
                return refuse(name, lease, unfit.get());
            }
            pool.add(new HeldHost(host, lease, answer.value(), admission.trusted()));
            return true;
        }
        pool.lost(name, lease, "calibration", (ReplyV1.Loss<?>) reply);
        return false;
    }

    private Optional<String> misconduct(HostName host) {
        if (journal.isConvicted(host)) {
            return Optional.of("it was convicted in this job");
        }
        return pool.conduct(host).isShutOut(Workflow.currentTimeMillis())
                ? Optional.of("it lost too many tasks in a row, and may try again in ten minutes")
                : Optional.empty();
    }

    private Optional<String> unfit(Calibration calibration) {
        if (job.isResident()) {
            // Nothing is replayed, so sites may compute as they like.
            return Optional.empty();
        }
        if (!calibration.repeatable()) {
            return Optional.of("its calibration gave other bits the second time, so its work could not be replayed");
        }
        if (profile == null || profile.equals(calibration.profile())) {
            return Optional.empty();
        }
        return Optional.of("its numeric profile " + calibration.profile().abbreviated() + " ("
                + Text.harmless(calibration.numerics()) + ") is not the job's " + profile.abbreviated()
                + (plan.refereed() ? " (" + plan.calibration().numerics() + ")" : "")
                + ". Give it the same --device and --threads, or give it and the coordinator --numerics portable");
    }

    private boolean refuse(HostName host, Lease lease, String why) {
        journal.note(host + " gets no work: " + why);
        pool.dismiss(host, lease, why, true);
        return false;
    }

    /** Of the groups that are large enough, one with a trusted host comes first: it has a referee. */
    private List<HeldHost> largestGroup() {
        Comparator<List<HeldHost>> byReferee = Comparator.comparing(
                group -> group.size() >= job.hosts().min() && group.stream().anyMatch(HeldHost::trusted));
        return pool.hosts().stream()
                .collect(Collectors.groupingBy(host -> host.calibration().profile(), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .max(byReferee.thenComparingInt(List::size))
                .orElse(List.of());
    }
}
