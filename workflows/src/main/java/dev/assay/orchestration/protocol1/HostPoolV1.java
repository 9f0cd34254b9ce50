package dev.assay.orchestration.protocol1;

import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.pool.Conduct;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.pool.Paces;
import dev.assay.workflow.pool.Placement;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.work.TaskId;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The hosts that a job holds, which of them are busy, and how each has behaved. */
final class HostPoolV1 {
    // Long enough for any live host to answer, and short enough not to hold up a result for a dead one.
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(3);

    private final JournalV1 journal;
    private final Payroll payroll;
    private final SortedMap<HostName, HeldHost> held = new TreeMap<>();
    private final SortedMap<HostName, Conduct> conduct;
    private final Placement placement;
    private final Paces paces;
    private final StragglersV1 stragglers;
    private final HostCallsV1 calls;
    /** The sites that were waited for in vain, and have delivered nothing since. */
    private final SortedSet<HostName> absent;

    private final Set<HostName> busy = new HashSet<>();
    private final List<Promise<Void>> releases = new ArrayList<>();

    /** The pool as it is carried into the next run. */
    record Saved(
            List<HeldHost> held,
            Map<HostName, Conduct> conduct,
            Map<Integer, HostName> homes,
            Map<HostName, Paces.Pace> paces,
            List<HostName> absent) {
        public static final Saved EMPTY = new Saved(List.of(), Map.of(), Map.of(), Map.of(), List.of());
    }

    HostPoolV1(Saved saved, JournalV1 journal, Payroll payroll, JobSpec.Timeouts timeouts) {
        this.payroll = payroll;
        this.journal = journal;
        saved.held().forEach(this::add);
        conduct = new TreeMap<>(saved.conduct());
        placement = new Placement(saved.homes());
        paces = new Paces(saved.paces());
        stragglers = new StragglersV1(paces, timeouts.lateMillis());
        calls = new HostCallsV1(timeouts);
        absent = new TreeSet<>(saved.absent());
    }

    Saved save() {
        return new Saved(hosts(), new TreeMap<>(conduct), placement.save(), paces.save(), List.copyOf(absent));
    }

    StragglersV1 stragglers() {
        return stragglers;
    }

    Payroll payroll() {
        return payroll;
    }

    List<HeldHost> hosts() {
        return List.copyOf(held.values());
    }

    /** The hosts to give work to, by name: those that are not resting, or all if every one is. */
    List<HostName> usable(Set<HostName> barred) {
        List<HostName> allowed =
                held.keySet().stream().filter(host -> !barred.contains(host)).toList();
        List<HostName> rested =
                allowed.stream().filter(host -> !isResting(host)).toList();
        return rested.isEmpty() ? allowed : rested;
    }

    /** The hosts that may verify. A resting one may not: the referee is a better stand-in. */
    List<HostName> verifiers(Set<HostName> barred, boolean refereed) {
        return usable(barred).stream()
                .filter(host -> !refereed || !isResting(host))
                .toList();
    }

    List<HostName> trusted() {
        return held.values().stream()
                .filter(HeldHost::trusted)
                .map(HeldHost::name)
                .toList();
    }

    /** Deals the shards for a new round, more of them to the faster hosts. */
    void spread(int shards, int steps) {
        stragglers.rank(hosts(), steps);
        placement.spread(shards, usable(Set.of()), stragglers::slowness);
    }

    /** The shard's own host if it is free, or another if that one is gone or late. */
    Optional<HostName> freeTrainer(int shard, Set<HostName> barred) {
        HostName home = placement.home(shard);
        if (home != null
                && held.containsKey(home)
                && !barred.contains(home)
                && (!isResting(home) || usable(barred).contains(home))
                && !stragglers.isLate(home)) {
            return Optional.of(home).filter(host -> !busy.contains(host));
        }
        List<HostName> usable = usable(barred);
        return usable.stream().anyMatch(host -> !stragglers.lags(host))
                ? best(usable.stream().filter(host -> !stragglers.lags(host)))
                : best(usable.stream());
    }

    /** The hosts that are worth a second copy of some work, busy or not. */
    Stream<HostName> spares(Set<HostName> barred) {
        return held.keySet().stream()
                .filter(host -> !barred.contains(host) && !isResting(host) && !stragglers.lags(host));
    }

    /** The free one of these with the fewest shards of its own. */
    Optional<HostName> best(Stream<HostName> hosts) {
        return hosts.filter(host -> !busy.contains(host))
                .min(Comparator.comparingInt(host -> (placement.load(host) + 1) * stragglers.slowness(host)));
    }

    /** Makes this the shard's host, and returns the one that it had if that was another. */
    Optional<HostName> move(int shard, HostName host) {
        Optional<HostName> before = Optional.ofNullable(placement.home(shard));
        placement.move(shard, host);
        return before.filter(home -> !home.equals(host));
    }

    /** Waits for this host and keeps it busy until {@link #free}. Empty if the job lets go of it meanwhile. */
    Optional<HeldHost> take(HostName host) {
        return takeUnless(host, () -> false);
    }

    /** The same, and also empty if the condition holds first. */
    Optional<HeldHost> takeUnless(HostName host, BooleanSupplier unwanted) {
        Workflow.await(() -> !busy.contains(host) || !held.containsKey(host) || unwanted.getAsBoolean());
        Optional<HeldHost> taken = Optional.ofNullable(held.get(host)).filter(found -> !unwanted.getAsBoolean());
        taken.ifPresent(found -> busy.add(host));
        return taken;
    }

    /** Stops a task that is no longer needed. Its timeouts are gone with it, so this is what shows a dead host. */
    void callOff(HeldHost host, TaskId task) {
        releases.removeIf(Promise::isCompleted);
        Workflow.newDetachedCancellationScope(() -> releases.add(calls.callOff(
                                host.name(), new HostActivities.CallOff(host.lease(), task))
                        .thenApply(answered -> {
                            if (!answered && host.equals(held.get(host.name())) && !busy.contains(host.name())) {
                                journal.note(host.name() + " does not answer, and is let go");
                                dismiss(host.name(), host.lease(), "it did not answer", false);
                            }
                            return null;
                        })))
                .run();
    }

    boolean isAbsent(HostName site) {
        return absent.contains(site);
    }

    void markAbsent(HostName site) {
        absent.add(site);
    }

    void free(HostName host) {
        busy.remove(host);
    }

    int patience(HostName host) {
        return conduct(host).patience();
    }

    void succeeded(HostName host) {
        conduct.computeIfPresent(host, (name, known) -> known.afterSuccess());
        if (absent.remove(host)) {
            journal.note(host + " is back");
        }
    }

    /** Lets go of a host that lost a task. It can come back through an offer. */
    void lost(HostName host, Lease lease, String place, ReplyV1.Loss<?> loss) {
        long wasted = Workflow.currentTimeMillis() - loss.startedEpochMillis();
        String reason = Text.harmless(loss.reason());
        journal.note(host + " lost its task (" + place + "): " + reason);
        dismiss(host, lease, "it lost a task: " + reason, false);
        Conduct before = conduct(host);
        Conduct after = before.afterLoss(Workflow.currentTimeMillis(), wasted);
        conduct.put(host, loss.cause() == ReplyV1.Cause.DEADLINE ? after.afterMissedDeadline() : after);
        if (Stubs.owner(place + ", " + host).hadOutage(loss.startedEpochMillis())) {
            conduct.put(host, before);
            journal.note("the owner's side was down, so that does not count against " + host);
        }
    }

    /** Drops and bans a host. A host is convicted once, whatever else it is found to have done. */
    void convict(JobKey job, Conviction proved) {
        Conviction conviction = new Conviction(proved.host(), proved.round(), proved.shard(), proved.reason());
        if (journal.isConvicted(conviction.host())) {
            return;
        }
        journal.convicted(conviction);
        payroll.convict(conviction.host());
        paces.forget(conviction.host());
        drop(conviction.host(), "it was convicted: " + conviction.reason());
        // A ban has to happen even if the round is cut short.
        Workflow.newDetachedCancellationScope(() -> Stubs.owner("round " + conviction.round() + ", shard "
                                + conviction.shard() + ", " + conviction.host())
                        .ban(job, conviction))
                .run();
    }

    /** Lets go of a host for good, if the job holds it. */
    void drop(HostName name, String reason) {
        HeldHost host = held.get(name);
        if (host != null) {
            dismiss(name, host.lease(), reason, true);
        }
    }

    /** Rests a host that needed more than its plain deadline. */
    void dawdled(HostName host, long tookMillis) {
        conduct.put(host, conduct(host).afterDawdling(Workflow.currentTimeMillis(), tookMillis));
    }

    void releaseAll(String reason) {
        hosts().forEach(host -> dismiss(host.name(), host.lease(), reason, false));
        awaitReleases();
    }

    void awaitReleases() {
        Workflow.await(RELEASE_WAIT, () -> releases.stream().allMatch(Promise::isCompleted));
    }

    void add(HeldHost host) {
        held.put(host.name(), host);
    }

    int size() {
        return held.size();
    }

    boolean holds(HostName host) {
        return held.containsKey(host);
    }

    Conduct conduct(HostName host) {
        return conduct.getOrDefault(host, Conduct.CLEAN);
    }

    /** Ends one lease. A host that has come back under a newer one keeps that. */
    void dismiss(HostName host, Lease lease, String reason, boolean refused) {
        held.computeIfPresent(host, (name, known) -> known.lease().equals(lease) ? null : known);
        releases.removeIf(Promise::isCompleted);
        Workflow.newDetachedCancellationScope(() ->
                        releases.add(HostCallsV1.release(host, new HostActivities.Release(lease, reason, refused))))
                .run();
    }

    private boolean isResting(HostName host) {
        return conduct(host).isResting(Workflow.currentTimeMillis());
    }
}
