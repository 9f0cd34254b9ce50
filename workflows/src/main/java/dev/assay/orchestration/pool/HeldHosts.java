package dev.assay.orchestration.pool;

import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.work.TaskId;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The hosts that a job or a request holds under a lease, and which of them are busy. */
public final class HeldHosts {
    // Long enough for any live host to answer, and short enough not to hold up a result for a dead one.
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(3);

    private final Journal journal;
    private final HostCalls calls;
    private final SortedMap<HostName, HeldHost> held = new TreeMap<>();
    private final Set<HostName> busy = new HashSet<>();
    private final SortedMap<HostName, Event> setbacks = new TreeMap<>();
    private final List<Promise<Void>> releases = new ArrayList<>();

    public HeldHosts(Journal journal, JobSpec.Timeouts timeouts) {
        this.journal = journal;
        this.calls = new HostCalls(timeouts);
    }

    public void add(HeldHost host) {
        held.put(host.name(), host);
        setbacks.remove(host.name());
    }

    /** In the order of their names. */
    public List<HeldHost> all() {
        return List.copyOf(held.values());
    }

    public Set<HostName> names() {
        return held.keySet();
    }

    public int size() {
        return held.size();
    }

    public boolean holds(HostName host) {
        return held.containsKey(host);
    }

    /** Whether it is still held under the same lease. */
    public boolean holds(HeldHost host) {
        return host.equals(held.get(host.name()));
    }

    /** For each host that this run has turned away or let go for a lost task, and has not held since, why. */
    public Map<HostName, Event> setbacks() {
        return Collections.unmodifiableMap(setbacks);
    }

    /** Keeps the leases from lapsing while the hosts have no task. */
    public void renewLeases() {
        held.values().forEach(Offers::renew);
    }

    boolean isBusy(HostName host) {
        return busy.contains(host);
    }

    /** Waits for this host and keeps it busy until {@link #free}. Empty if it is let go meanwhile. */
    public Optional<HeldHost> take(HostName host) {
        return takeUnless(host, () -> false);
    }

    /** The same, and also empty if the condition holds first. */
    public Optional<HeldHost> takeUnless(HostName host, BooleanSupplier unwanted) {
        Workflow.await(() -> !isBusy(host) || !holds(host) || unwanted.getAsBoolean());
        Optional<HeldHost> taken = Optional.ofNullable(held.get(host)).filter(found -> !unwanted.getAsBoolean());
        taken.ifPresent(found -> busy.add(host));
        return taken;
    }

    public void free(HostName host) {
        busy.remove(host);
    }

    /** Stops a task that is no longer needed. Its timeouts are gone with it, so this is what shows a dead host. */
    public void callOff(HeldHost host, TaskId task) {
        send(() -> calls.callOff(host.name(), new HostActivities.CallOff(host.lease(), task))
                .thenApply(answered -> {
                    if (!answered && holds(host) && !isBusy(host.name())) {
                        journal.note(new Event.Unresponsive(host.name()));
                        release(host.name(), host.lease(), "it did not answer", false);
                    }
                    return null;
                }));
    }

    /** Lets go of a host that lost a task. Unless that is for good, it can come back through an offer. */
    public void lost(HostName host, Lease lease, TaskPlace place, TaskLoss loss, boolean forGood) {
        journal.note(new Event.TaskLost(host, place, loss.brief()));
        setbacks.put(host, new Event.TaskLost(host, place, loss));
        release(host, lease, "it lost a task: " + loss.brief().words(), forGood);
    }

    /** Tells a host that took an offer why it gets no work. */
    public void refuse(HostName host, Lease lease, Objection objection) {
        Event refusal = new Event.HostRefused(host, objection);
        journal.note(refusal);
        // A host is shut out for the tasks that it lost, and those say more.
        setbacks.merge(host, refusal, (earlier, now) -> objection.cause() == Objection.Cause.SHUT_OUT ? earlier : now);
        release(host, lease, objection.words(), true);
    }

    /** Lets go of a host for good, if it is held. */
    public void drop(HostName name, String reason) {
        HeldHost host = held.get(name);
        if (host != null) {
            release(name, host.lease(), reason, true);
        }
    }

    public void releaseAll(String reason) {
        all().forEach(host -> release(host.name(), host.lease(), reason, false));
        awaitReleases();
        releases.clear();
    }

    public void awaitReleases() {
        Workflow.await(
                Collections.max(List.of(RELEASE_WAIT, Stragglers.TO_SERVE_A_HOST.multipliedBy(releases.size()))),
                () -> releases.stream().allMatch(Promise::isCompleted));
    }

    /** For a host that another workflow has released. */
    void forget(HeldHost host) {
        held.remove(host.name(), host);
    }

    /** Ends one lease. A host that has come back under a newer one keeps that. */
    void release(HostName host, Lease lease, String reason, boolean forGood) {
        held.computeIfPresent(host, (name, known) -> known.lease().equals(lease) ? null : known);
        send(() -> HostCalls.release(host, new HostActivities.Release(lease, reason, forGood)));
    }

    private void send(Supplier<Promise<Void>> message) {
        releases.removeIf(Promise::isCompleted);
        releases.add(Parallel.regardless(message));
    }
}
