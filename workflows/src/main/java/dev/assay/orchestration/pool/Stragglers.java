package dev.assay.orchestration.pool;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.pool.Paces;
import dev.assay.workflow.spec.JobSpec;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** Times the hosts that are training, and says which of them a round should not wait for. */
public final class Stragglers {
    private static final double LATE_FACTOR = 1.5;
    // A sample is a tenth of a shard, so a verifier that is slower than this would add much to a round.
    private static final int TOO_SLOW_TO_VERIFY = 3;

    // The owner serves its hosts in turn, and a host is not late for waiting in that queue.
    public static final Duration TO_SERVE_A_HOST = Duration.ofMillis(100);

    // A process that has just started is still compiling, and has no rows yet. That passes, so it is forgiven.
    private static final long COLD_START_MILLIS = 3_000;

    private final Paces paces;
    private final long coldMillis;
    private final Multiset<HostName> timings = HashMultiset.create();
    private final long askedLateMillis;
    private long lateMillis;
    private final Map<HostName, Stint> training = new TreeMap<>();
    private final Set<HostName> late = new HashSet<>();
    private final Set<HostName> slow = new HashSet<>();
    private Map<HostName, Integer> slowness = Map.of();

    private record Stint(long started, int steps, boolean backup) {}

    Stragglers(Paces paces, long lateMillis) {
        this.paces = paces;
        this.askedLateMillis = lateMillis;
        this.lateMillis = lateMillis;
        this.coldMillis = Math.min(COLD_START_MILLIS, 3 * lateMillis);
        paces.save().forEach((host, pace) -> timings.add(host, pace.timed() ? 2 : 0));
    }

    /** The timeouts for some of so many hosts, which all wait in the owner's one queue. */
    public static JobSpec.Timeouts among(int hosts, JobSpec.Timeouts asked) {
        return new JobSpec.Timeouts(
                asked.heartbeatMillis(),
                asked.trainMillis(),
                Math.max(asked.lateMillis(), TO_SERVE_A_HOST.toMillis() * hosts),
                asked.siteMillis());
    }

    /** Marks hosts as late when they are due, for ever. One timer serves them all, to keep the history short. */
    public void watch() {
        watch(
                this::nextDue,
                now -> training.forEach((host, stint) -> {
                    if (due(host, stint) <= now) {
                        late.add(host);
                    }
                }));
    }

    void watch(LongSupplier nextDue, LongConsumer markLate) {
        while (true) {
            Workflow.await(() -> nextDue.getAsLong() < Long.MAX_VALUE);
            long due = nextDue.getAsLong();
            if (due > Workflow.currentTimeMillis()) {
                Workflow.await(
                        Duration.ofMillis(due - Workflow.currentTimeMillis()),
                        () -> nextDue.getAsLong() < due - lateMillis);
            }
            markLate.accept(Workflow.currentTimeMillis());
        }
    }

    /** How long a task may take before it is late. */
    long allowance(double expectedMillis) {
        return (long) Math.max(LATE_FACTOR * expectedMillis, expectedMillis + (double) lateMillis);
    }

    /** A backup is one that stands in for a late host. */
    public void started(HostName host, int steps, boolean backup) {
        late.remove(host);
        training.put(host, new Stint(Workflow.currentTimeMillis(), steps, backup));
    }

    public void finished(HostName host) {
        late.remove(host);
        time(host, 1);
    }

    /** For a host that a round went on without. Nobody knows how long it would have taken, so that is put at double. */
    public void overtaken(HostName host) {
        late.add(host);
        time(host, 2);
    }

    /** For a task whose time says nothing of its host. */
    public void dropped(HostName host) {
        late.remove(host);
        training.remove(host);
    }

    public boolean isLate(HostName host) {
        return late.contains(host);
    }

    /** Whether giving this host more to do now would hold the round up. */
    public boolean lags(HostName host) {
        Stint stint = training.get(host);
        return late.contains(host) || slow.contains(host) || (stint != null && stint.backup);
    }

    /** As of the round's start: 1 for the fastest hosts, and for one that has come since. */
    int slowness(HostName host) {
        return slowness.getOrDefault(host, 1);
    }

    /** Ranks the hosts for a new round. */
    void rank(List<HeldHost> hosts, int steps) {
        lateMillis = Math.max(askedLateMillis, TO_SERVE_A_HOST.toMillis() * hosts.size());
        late.retainAll(training.keySet());
        Map<HostName, Integer> ifCold =
                paces.slowness(hosts, steps, Math.max(coldMillis, lateMillis / 2), Workflow.currentTimeMillis());
        slowness = new TreeMap<>(paces.slowness(hosts, steps, lateMillis / 2, Workflow.currentTimeMillis()));
        slowness.putAll(Maps.filterKeys(ifCold, host -> timings.count(host) < 2));
        double usual = Paces.median(slowness.values().stream().mapToDouble(Integer::doubleValue))
                .orElse(1);
        slow.clear();
        slowness.keySet().stream()
                .filter(host -> slowness(host) >= TOO_SLOW_TO_VERIFY * usual)
                .forEach(slow::add);
    }

    private void time(HostName host, int factor) {
        Stint stint = training.remove(host);
        if (stint != null) {
            timings.add(host, factor);
            long now = Workflow.currentTimeMillis();
            paces.record(host, stint.steps, factor * (now - stint.started), now);
        }
    }

    private long nextDue() {
        long next = Long.MAX_VALUE;
        for (Map.Entry<HostName, Stint> running : training.entrySet()) {
            if (!late.contains(running.getKey())) {
                next = Math.min(next, due(running.getKey(), running.getValue()));
            }
        }
        return next;
    }

    private long due(HostName host, Stint stint) {
        OptionalDouble expected = paces.expectedMillis(host, stint.steps, stint.started);
        return expected.isEmpty()
                ? Long.MAX_VALUE
                : stint.started
                        + Math.max(
                                allowance(expected.getAsDouble()),
                                timings.contains(host) ? 0 : (long) expected.getAsDouble() + coldMillis);
    }
}
