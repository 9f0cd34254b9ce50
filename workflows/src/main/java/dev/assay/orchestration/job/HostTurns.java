package dev.assay.orchestration.job;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.activity.WaitingActivities;
import dev.assay.orchestration.flow.Branch;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.Recruiter;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.waiting.HostLine;
import dev.assay.workflow.waiting.HostNeeds;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Gathers the hosts of a job that needs several at once. It holds too few only during a turn: for moments, or, once
 * other jobs have passed it over, for as long as it has waited so far.
 */
final class HostTurns {
    /** Idle hosts answer within moments of each other. */
    private static final Duration FOR_THE_REST = Duration.ofSeconds(3);

    /** To give many hosts up, and gather them again, takes long. */
    private static final Duration FOR_EACH_THAT_CAME = Duration.ofMillis(20);

    private static final long LEAST_RESERVATION_MILLIS = 30_000;

    private final JobSpec job;
    private final HostNeeds needs;
    private final HeldHosts held;
    private final Recruiter recruiter;
    private final long since = Workflow.currentTimeMillis();

    HostTurns(JobSpec job, HostNeeds needs, HeldHosts held, Recruiter recruiter) {
        this.job = job;
        this.needs = needs;
        this.held = held;
        this.recruiter = recruiter;
    }

    /** Takes turns until the condition holds, and leaves the offers out then. */
    void takeUntil(BooleanSupplier gathered) {
        HostLine.Shortfall last = null;
        for (int number = 1; ; number++) {
            held.releaseAll("the job is waiting for more hosts");
            HostLine.Turn turn = line("a turn to gather " + job.hosts().min() + " hosts")
                    .awaitTurn(new HostLine.Request(needs, job.hosts().min(), since, number, last));
            Branch<Boolean> renewing = Branch.start(this::renewForEver);
            try {
                recruiter.start();
                if (brings(turn, gathered)) {
                    return;
                }
                last = new HostLine.Shortfall(
                        turn.free(), alike().stream().map(HeldHost::name).toList(), refused());
                recruiter.stop();
                if (gathered.getAsBoolean()) {
                    recruiter.start();
                    return;
                }
            } finally {
                renewing.cancel();
                Promise<Void> unused =
                        Parallel.regardless(() -> Async.procedure(line("the end of the turn")::endTurn, needs.job()));
            }
        }
    }

    private boolean brings(HostLine.Turn turn, BooleanSupplier gathered) {
        long reservation = Math.max(LEAST_RESERVATION_MILLIS, Workflow.currentTimeMillis() - since);
        Workflow.await(HostLine.RENEWAL, () -> held.size() > 0 || recruiter.isAdmitting());
        int before;
        do {
            before = held.size();
        } while (!Workflow.await(FOR_THE_REST.plus(FOR_EACH_THAT_CAME.multipliedBy(before)), gathered::getAsBoolean)
                && held.size() > before);
        if (turn.passedOver()) {
            Workflow.await(Duration.ofMillis(reservation), () -> gathered.getAsBoolean() || hasMetAll(turn));
        }
        Workflow.await(() -> gathered.getAsBoolean()
                || (!recruiter.isAdmitting() && alike().size() < job.hosts().min()));
        return gathered.getAsBoolean();
    }

    private boolean hasMetAll(HostLine.Turn turn) {
        List<HostName> refused = refused();
        return turn.able().stream().allMatch(host -> held.holds(host) || refused.contains(host));
    }

    private List<HeldHost> alike() {
        return ProfileRule.largestGroup(held, job);
    }

    private List<HostName> refused() {
        return held.setbacks().entrySet().stream()
                .filter(setback -> setback.getValue() instanceof Event.HostRefused)
                .map(Map.Entry::getKey)
                .toList();
    }

    private boolean renewForEver() {
        long turnsForEachLease = Lease.idleLimit(job.hosts().max()).dividedBy(Lease.IDLE_LIMIT);
        for (int renewal = 1; ; renewal++) {
            Workflow.sleep(HostLine.RENEWAL);
            if (renewal % turnsForEachLease == 0) {
                held.renewLeases();
            }
            line("the turn goes on").renewTurn(needs.job());
        }
    }

    private static WaitingActivities line(String summary) {
        return Stubs.waiting(summary, Duration.ofMillis(500));
    }
}
