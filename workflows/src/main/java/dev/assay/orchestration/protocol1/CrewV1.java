package dev.assay.orchestration.protocol1;

import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Offer;
import dev.assay.workflow.inference.Readiness;
import dev.assay.workflow.inference.RequestPlan;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.RequestSpec;
import dev.assay.workflow.work.Calibration;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The hosts that a request holds. It keeps offers out, and admits those that may work and compute the referee's bits. */
final class CrewV1 {
    private static final int MOST_OPEN_OFFERS = 8;
    private static final int MOST_LOSSES = 3;
    // Idle hosts answer within moments of each other. After that the coordinator is the quicker stand-in.
    private static final Duration FOR_MORE_HOSTS = Duration.ofSeconds(2);
    // The work waits for hosts that are calibrating, but not for one that takes its time.
    private static final Duration FOR_CALIBRATIONS = Duration.ofSeconds(20);
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(3);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final JobKey key;
    private final RequestSpec request;
    private final RequestPlan plan;
    private final JournalV1 journal;
    private final Consumer<HeldHost> employer;
    private final Map<HostName, Member> members = new TreeMap<>();
    private final Set<HostName> joining = new HashSet<>();
    private final Map<HostName, String> barred = new HashMap<>();
    private final Map<HostName, Integer> losses = new HashMap<>();
    private final List<Promise<Void>> threads = new ArrayList<>();
    private final List<Promise<Void>> releases = new ArrayList<>();
    private final CancellationScope scope = Workflow.newCancellationScope(this::post);
    private int open;
    private int admitting;

    private record Member(HeldHost host, List<HostName> rivals) {}

    /** The employer is run for each host that joins, in a thread that ends with the crew. */
    CrewV1(JobKey key, RequestSpec request, RequestPlan plan, JournalV1 journal, Consumer<HeldHost> employer) {
        this.key = key;
        this.request = request;
        this.plan = plan;
        this.journal = journal;
        this.employer = employer;
    }

    /** Posts the offers, and returns whether enough hosts came before the request expired. */
    boolean gather() {
        scope.run();
        Workflow.await(
                Duration.ofMillis(request.expiresMillis()), () -> hasEnough() || HistoryBudgetV1.OFFERS.isSpent());
        if (!hasEnough()) {
            return false;
        }
        Workflow.await(FOR_MORE_HOSTS, () -> members.size() >= request.agree());
        Workflow.await(
                FOR_CALIBRATIONS,
                () -> admitting == 0
                        || members.size() >= request.agree() * plan.parts().size());
        return true;
    }

    Set<HostName> names() {
        return members.keySet();
    }

    boolean holds(HeldHost host) {
        Member member = members.get(host.name());
        return member != null && member.host.lease().equals(host.lease());
    }

    /** Lets go of a host that lost a task. It may come back a few times, unless it wasted a whole deadline. */
    void lost(HostName host, Lease lease, String place, String reason, ReplyV1.Cause cause) {
        String harmless = Text.harmless(reason);
        journal.note(host + " lost its task (" + place + "): " + harmless);
        if (losses.merge(host, 1, Integer::sum) >= MOST_LOSSES || cause == ReplyV1.Cause.DEADLINE) {
            barred.putIfAbsent(host, "it has lost too much of this request's time");
        }
        dismiss(host, lease, "it lost a task: " + harmless, barred.containsKey(host));
    }

    /** Lets go of a host for good. */
    void bar(HostName host, String reason) {
        barred.put(host, reason);
        Member member = members.get(host);
        if (member != null) {
            dismiss(host, member.host.lease(), reason, true);
        }
    }

    /** Withdraws the offers first, or a host that has just been released could take a stale one. */
    void disband() {
        Workflow.newDetachedCancellationScope(() -> {
                    scope.cancel();
                    while (!threads.isEmpty()) {
                        threads.remove(0).get();
                    }
                    List.copyOf(members.values())
                            .forEach(member ->
                                    dismiss(member.host.name(), member.host.lease(), "the request has ended", false));
                    Workflow.await(RELEASE_WAIT, () -> releases.stream().allMatch(Promise::isCompleted));
                    releases.clear();
                })
                .run();
    }

    private boolean hasEnough() {
        return members.size() >= request.fewestHosts();
    }

    private void post() {
        for (int i = 0; i < Math.min(MOST_OPEN_OFFERS, request.mostHosts()); i++) {
            threads.add(Async.procedure(this::recruit).exceptionally(cancelled -> null));
        }
    }

    private void recruit() {
        Duration pause = FIRST_PAUSE;
        while (true) {
            Workflow.await(() -> members.size() + open < request.mostHosts() && !HistoryBudgetV1.OFFERS.isSpent());
            open++;
            Lease lease = new Lease(key, journal.nextAttempt(), plan.modelBytes());
            Offer offer = new Offer(
                    lease,
                    plan.computation().executor(),
                    null,
                    plan.creditsPerTflop(request.reward(), request.agree()));
            Optional<HostIdentity> taker = OffersV1.post(offer, null);
            taker.ifPresent(host -> admit(host, lease));
            open--;
            if (taker.filter(host -> members.containsKey(host.name())).isEmpty()) {
                // Offers that bring no host would otherwise go round as fast as one can answer them.
                Workflow.sleep(pause);
                pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
            } else {
                Workflow.sleep(FIRST_PAUSE);
            }
        }
    }

    private void admit(HostIdentity host, Lease lease) {
        admitting++;
        try {
            CancellationScope.throwCanceled();
            OwnerActivities.Admission admission =
                    Stubs.owner(host.name().value()).admit(host);
            if (!admission.genuine()) {
                // No release: it would reach the real bearer of the name.
                journal.note("a host that calls itself " + host.name() + " gets no work: " + admission.refusal());
            } else if (admission.refusal() != null) {
                refuse(host.name(), lease, admission.refusal());
            } else if (joining.add(host.name())) {
                try {
                    calibrate(host, lease);
                } finally {
                    joining.remove(host.name());
                }
            }
        } catch (CanceledFailure | ActivityFailure e) {
            dismiss(host.name(), lease, "the offer was withdrawn", false);
            CancellationScope.throwCanceled();
        } finally {
            admitting--;
        }
    }

    private void calibrate(HostIdentity host, Lease lease) {
        if (barred.containsKey(host.name())) {
            refuse(host.name(), lease, barred.get(host.name()));
            return;
        }
        ReplyV1<Readiness> reply = new HostCallsV1(request.timeouts())
                .call(
                        host.name(),
                        "calibration",
                        plan.calibrationDeadline(),
                        stub -> stub.calibratePrediction(
                                new HostActivities.CalibratePredictionTask(lease, plan.computation())));
        if (reply instanceof ReplyV1.Loss<Readiness> loss) {
            lost(host.name(), lease, "calibration", loss.reason(), loss.cause());
        } else if (reply instanceof ReplyV1.Answer<Readiness> answer) {
            Member member = new Member(
                    new HeldHost(host, lease, answer.value().calibration(), false),
                    answer.value().rivals());
            objection(member).ifPresentOrElse(why -> refuse(host.name(), lease, why), () -> join(member));
        }
    }

    private Optional<String> objection(Member newcomer) {
        Calibration own = newcomer.host.calibration();
        Calibration referee = plan.calibration();
        if (!own.repeatable() || !own.profile().equals(referee.profile())) {
            return Optional.of(
                    "its numeric profile " + own.profile().abbreviated() + " (" + Text.harmless(own.numerics())
                            + ") is not the request's " + referee.profile().abbreviated() + " (" + referee.numerics()
                            + "). Give it the same --device and --threads, or give it and the coordinator --numerics portable");
        }
        return Optional.ofNullable(barred.get(newcomer.host.name()))
                .or(() -> newcomer.rivals.stream()
                        .filter(members::containsKey)
                        .findFirst()
                        .map(CrewV1::rivalry));
    }

    /** Of two hosts that name each other, the newcomer has already stood back. */
    private void join(Member newcomer) {
        HostName name = newcomer.host.name();
        for (Member member : List.copyOf(members.values())) {
            if (member.rivals.contains(name)) {
                journal.note(member.host.name() + " drops the request: " + rivalry(name));
                bar(member.host.name(), rivalry(name));
            }
        }
        // One that comes again was idle for so long that its lease ran out, or is trying to restart its deadline.
        if (members.put(name, newcomer) != null && losses.merge(name, 1, Integer::sum) > MOST_LOSSES) {
            bar(name, "it has let go of this request too often");
            return;
        }
        threads.add(Async.procedure(() -> employ(newcomer.host)).exceptionally(cancelled -> null));
    }

    private void employ(HeldHost host) {
        try {
            employer.accept(host);
        } catch (ActivityFailure e) {
            // The trouble is the owner's. The coordinator meets it too when it stands in, and the request then fails.
            CancellationScope.throwCanceled();
            bar(host.name(), "the owner's side cannot give it work");
        }
    }

    private static String rivalry(HostName rival) {
        return "it does not compete with " + rival + ", which holds the request";
    }

    private void refuse(HostName host, Lease lease, String why) {
        journal.note(host + " gets no work: " + why);
        dismiss(host, lease, why, true);
    }

    /** Ends one lease. A host that has come back under a newer one keeps that. */
    private void dismiss(HostName host, Lease lease, String reason, boolean refused) {
        members.computeIfPresent(host, (name, member) -> member.host.lease().equals(lease) ? null : member);
        releases.removeIf(Promise::isCompleted);
        Workflow.newDetachedCancellationScope(() ->
                        releases.add(HostCallsV1.release(host, new HostActivities.Release(lease, reason, refused))))
                .run();
    }
}
