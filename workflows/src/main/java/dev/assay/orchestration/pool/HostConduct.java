package dev.assay.orchestration.pool;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.Conduct;
import dev.assay.workflow.status.Journal;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Keeps each host's {@link Conduct} in one job, and remembers the sites that the job goes on without. */
public final class HostConduct {
    private final Journal journal;
    private final HeldHosts held;
    private final SortedMap<HostName, Conduct> conduct;
    /** The sites that were waited for in vain, and have delivered nothing since. */
    private final SortedSet<HostName> absent;

    HostConduct(Map<HostName, Conduct> conduct, List<HostName> absent, Journal journal, HeldHosts held) {
        this.conduct = new TreeMap<>(conduct);
        this.absent = new TreeSet<>(absent);
        this.journal = journal;
        this.held = held;
    }

    public Conduct of(HostName host) {
        return conduct.getOrDefault(host, Conduct.CLEAN);
    }

    public void succeeded(HostName host) {
        conduct.computeIfPresent(host, (name, known) -> known.afterSuccess());
        if (absent.remove(host)) {
            journal.note(new Event.SiteBack(host));
        }
    }

    /** Lets go of a host that lost a task, and holds that against it unless the owner's side was down. */
    public void lost(HostName host, Lease lease, TaskPlace place, Reply.Lost<?> task) {
        long now = Workflow.currentTimeMillis();
        held.lost(host, lease, place, task.loss(), false);
        Conduct before = of(host);
        Conduct after = before.afterLoss(now, now - task.startedEpochMillis());
        conduct.put(host, task.loss().cause() == TaskLoss.Cause.DEADLINE ? after.afterMissedDeadline() : after);
        if (Stubs.owner(place + ", " + host).hadOutage(task.startedEpochMillis())) {
            conduct.put(host, before);
            journal.note(new Event.Excused(host));
        }
    }

    /** Rests a host that needed more than its plain deadline. */
    public void dawdled(HostName host, long tookMillis) {
        conduct.put(host, of(host).afterDawdling(Workflow.currentTimeMillis(), tookMillis));
    }

    void adopt(Map<HostName, Conduct> others) {
        conduct.putAll(others);
    }

    public boolean isAbsent(HostName site) {
        return absent.contains(site);
    }

    public void markAbsent(HostName site) {
        absent.add(site);
        journal.note(new Event.SiteAbsent(site));
    }

    boolean isResting(HostName host) {
        return of(host).isResting(Workflow.currentTimeMillis());
    }

    Map<HostName, Conduct> save() {
        return new TreeMap<>(conduct);
    }

    List<HostName> absent() {
        return List.copyOf(absent);
    }
}
