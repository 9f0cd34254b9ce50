package dev.assay.orchestration.inference;

import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.flow.HistoryBudget;
import dev.assay.orchestration.ledger.Backing;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.HostCalls;
import dev.assay.orchestration.pool.Provisioning;
import dev.assay.orchestration.pool.Recruiter;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Offer;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.inference.Readiness;
import dev.assay.workflow.inference.RequestPlan;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.RequestSpec;
import dev.assay.workflow.status.Journal;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Which hosts a request wants and takes: those that compute the referee's bits, and are nobody's rival. */
final class RequestHosts implements Recruiter.Employer {
    private static final int MOST_LOSSES = 3;
    // Idle hosts answer within moments of each other. After that the coordinator is the quicker stand-in.
    private static final Duration FOR_MORE_HOSTS = Duration.ofSeconds(2);
    // The work waits for hosts that are calibrating, but not for one that takes its time.
    private static final Duration FOR_CALIBRATIONS = Duration.ofSeconds(20);

    private final JobKey key;
    private final RequestSpec request;
    private final RequestPlan plan;
    private final Journal journal;
    private final HeldHosts held;
    private final Backing backing;
    private final Recruiter recruiter;
    private final Consumer<HeldHost> work;
    private final Map<HostName, List<HostName>> rivals = new HashMap<>();
    private final Map<HostName, Objection> barred = new HashMap<>();
    private final Map<HostName, Integer> losses = new HashMap<>();
    private final List<Promise<Void>> working = new ArrayList<>();

    /** The work is run for each host that joins, in a thread that ends when the hosts are released. */
    RequestHosts(
            JobKey key,
            RequestSpec request,
            RequestPlan plan,
            Journal journal,
            HeldHosts held,
            Backing backing,
            Consumer<HeldHost> work) {
        this.key = key;
        this.request = request;
        this.plan = plan;
        this.journal = journal;
        this.held = held;
        this.backing = backing;
        this.work = work;
        this.recruiter = new Recruiter(this, request.mostHosts(), List.of(), journal, held);
    }

    /** Posts the offers, and returns whether enough hosts came before the request expired. */
    boolean gather() {
        recruiter.start();
        Workflow.await(
                Duration.ofMillis(request.expiresMillis()),
                () -> held.size() >= request.fewestHosts() || HistoryBudget.OFFERS.isSpent());
        if (held.size() < request.fewestHosts()) {
            return false;
        }
        Workflow.await(FOR_MORE_HOSTS, () -> held.size() >= request.agree());
        Workflow.await(
                FOR_CALIBRATIONS,
                () -> !recruiter.isAdmitting()
                        || held.size() >= request.agree() * plan.parts().size());
        return true;
    }

    /** Lets go of a host that lost a task. It may come back a few times, unless it wasted a whole deadline. */
    void lost(HostName host, Lease lease, TaskPlace place, TaskLoss loss) {
        if (losses.merge(host, 1, Integer::sum) >= MOST_LOSSES || loss.cause() == TaskLoss.Cause.DEADLINE) {
            barred.putIfAbsent(host, Objection.of(Objection.Cause.WASTED_TIME));
        }
        held.lost(host, lease, place, loss, barred.containsKey(host));
    }

    /** Lets go of a host for good. */
    void bar(HostName host, Objection objection) {
        barred.put(host, objection);
        held.drop(host, objection.words());
    }

    /** Even if the request has been cancelled. */
    void releaseAll() {
        Workflow.newDetachedCancellationScope(() -> {
                    recruiter.stop();
                    Promise.allOf(working).get();
                    held.releaseAll("the request has ended");
                })
                .run();
    }

    @Override
    public Offer offer(int leaseNumber) {
        return new Offer(
                new Lease(key, leaseNumber, plan.modelBytes()),
                plan.computation().executor(),
                null,
                plan.creditsPerTflop(request.reward(), request.agree()),
                null,
                request.onChain() == null ? null : true);
    }

    @Override
    public boolean wantsOffer(int open, boolean named) {
        return !HistoryBudget.OFFERS.isSpent();
    }

    @Override
    public Duration longestPause() {
        return Duration.ofSeconds(30);
    }

    @Override
    public Optional<Objection> objection(HostName host) {
        return Optional.ofNullable(barred.get(host));
    }

    @Override
    public void calibrate(HostIdentity host, Lease lease, boolean trusted) {
        Computation computation = plan.computation();
        Reply<Optional<Objection>> reply = Provisioning.after(
                backing.enrol(host, lease, () -> Long.MAX_VALUE),
                () -> Provisioning.of(
                        host, lease, computation.executor(), computation.model().definition(), request.timeouts()));
        if (reply instanceof Reply.Answer<Optional<Objection>> answer) {
            answer.value()
                    .ifPresentOrElse(
                            objection -> held.refuse(host.name(), lease, objection), () -> measure(host, lease));
        } else {
            lost(host.name(), lease, TaskPlace.CALIBRATION, ((Reply.Lost<?>) reply).loss());
        }
    }

    private void measure(HostIdentity host, Lease lease) {
        var task = new HostActivities.CalibratePredictionTask(lease, plan.computation());
        Reply<Readiness> reply = new HostCalls(request.timeouts())
                .call(host.name(), "calibration", plan.calibrationDeadline(), stub -> stub.calibratePrediction(task));
        if (!(reply instanceof Reply.Answer<Readiness> answer)) {
            lost(host.name(), lease, TaskPlace.CALIBRATION, ((Reply.Lost<?>) reply).loss());
            return;
        }
        Readiness ready = answer.value();
        Objection.byProfile(
                        ready.calibration(),
                        plan.calibration().profile(),
                        plan.calibration().numerics())
                .or(() -> objection(host.name()))
                .or(() ->
                        ready.rivals().stream().filter(held::holds).findFirst().map(Objection::rivalOf))
                .ifPresentOrElse(
                        objection -> held.refuse(host.name(), lease, objection),
                        () -> join(new HeldHost(host, lease, ready.calibration(), false), ready.rivals()));
    }

    /** Of two hosts that name each other, the newcomer has already stood back. */
    private void join(HeldHost newcomer, List<HostName> itsRivals) {
        HostName name = newcomer.name();
        for (HeldHost member : held.all()) {
            if (rivals.getOrDefault(member.name(), List.of()).contains(name)) {
                journal.note(new Event.RivalLeft(member.name(), name));
                bar(member.name(), Objection.rivalOf(name));
            }
        }
        // One that comes again was idle for so long that its lease ran out, or is trying to restart its deadline.
        boolean again = held.holds(name);
        held.add(newcomer);
        rivals.put(name, itsRivals);
        if (again && losses.merge(name, 1, Integer::sum) > MOST_LOSSES) {
            bar(name, Objection.of(Objection.Cause.LEFT_TOO_OFTEN));
        } else {
            working.add(Async.procedure(() -> employ(newcomer)).exceptionally(cancelled -> null));
        }
    }

    private void employ(HeldHost host) {
        try {
            work.accept(host);
        } catch (ActivityFailure | ApplicationFailure e) {
            // The trouble is the owner's. The coordinator meets it too when it stands in, and the request then fails.
            CancellationScope.throwCanceled();
            bar(host.name(), Objection.of(Objection.Cause.OWNERS_TROUBLE));
        }
    }
}
