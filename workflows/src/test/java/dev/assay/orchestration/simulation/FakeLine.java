package dev.assay.orchestration.simulation;

import dev.assay.orchestration.activity.WaitingActivities;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.waiting.HostLine;
import dev.assay.workflow.waiting.HostNeeds;
import dev.assay.workflow.waiting.Obstacle;
import dev.assay.workflow.waiting.Sighting;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/** The real line, among hosts whose presence is never out of date. */
final class FakeLine implements WaitingActivities {
    private final HostLine line = new HostLine();
    private final Collection<FakeHost> hosts;
    private final Set<HostName> banned;
    private final LongSupplier clock;

    FakeLine(Collection<FakeHost> hosts, Set<HostName> banned, LongSupplier clock) {
        this.hosts = hosts;
        this.banned = banned;
        this.clock = clock;
    }

    @Override
    public Map<HostName, Obstacle> lookAtHosts(HostNeeds needs, Map<HostName, Obstacle> seen) {
        Map<HostName, Obstacle> now = needs.obstacles(sightings());
        if (now.equals(seen)) {
            throw WaitingActivities.notYet();
        }
        return now;
    }

    @Override
    public HostLine.Turn awaitTurn(HostLine.Request request) {
        return line.ask(request, sightings(), clock.getAsLong()).orElseThrow(WaitingActivities::notYet);
    }

    @Override
    public void renewTurn(JobKey job) {
        line.renew(job, clock.getAsLong());
    }

    @Override
    public void endTurn(JobKey job) {
        line.leave(job);
    }

    private List<Sighting> sightings() {
        return hosts.stream()
                .map(host ->
                        new Sighting(host.name, false, banned.contains(host.name), host.presence(clock.getAsLong())))
                .toList();
    }
}
