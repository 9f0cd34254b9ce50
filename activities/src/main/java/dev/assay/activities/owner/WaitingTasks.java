package dev.assay.activities.owner;

import dev.assay.activities.registry.HostDirectory;
import dev.assay.orchestration.activity.WaitingActivities;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.waiting.HostLine;
import dev.assay.workflow.waiting.HostNeeds;
import dev.assay.workflow.waiting.Obstacle;
import dev.assay.workflow.waiting.Sighting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells the jobs that wait how the hosts stand, and keeps this coordinator's {@link HostLine}. */
public final class WaitingTasks implements WaitingActivities {
    // However many jobs wait, looking at the hosts takes a small part of the time.
    private static final long FRESH_NANOS = Duration.ofMillis(500).toNanos();
    private static final int REST_FACTOR = 5;

    private final HostDirectory hosts;
    private final HostLine line = new HostLine();
    private List<Sighting> sightings = List.of();
    private long staleAtNanos = System.nanoTime();

    public WaitingTasks(HostDirectory hosts) {
        this.hosts = hosts;
    }

    @Override
    public Map<HostName, Obstacle> lookAtHosts(HostNeeds needs, @Nullable Map<HostName, Obstacle> seen) {
        // A first look may end a job, so it must not miss a host that has just come.
        Map<HostName, Obstacle> now = needs.obstacles(seen == null ? hosts.sightings() : recent());
        if (now.equals(seen)) {
            throw WaitingActivities.notYet();
        }
        return now;
    }

    @Override
    public HostLine.Turn awaitTurn(HostLine.Request request) {
        List<Sighting> known = recent();
        synchronized (line) {
            return line.ask(request, known, System.currentTimeMillis()).orElseThrow(WaitingActivities::notYet);
        }
    }

    @Override
    public void renewTurn(JobKey job) {
        synchronized (line) {
            line.renew(job, System.currentTimeMillis());
        }
    }

    @Override
    public void endTurn(JobKey job) {
        synchronized (line) {
            line.leave(job);
        }
    }

    private synchronized List<Sighting> recent() {
        long started = System.nanoTime();
        if (started - staleAtNanos >= 0) {
            sightings = hosts.sightings();
            long now = System.nanoTime();
            staleAtNanos = now + Math.min(10 * FRESH_NANOS, Math.max(FRESH_NANOS, REST_FACTOR * (now - started)));
        }
        return sightings;
    }
}
