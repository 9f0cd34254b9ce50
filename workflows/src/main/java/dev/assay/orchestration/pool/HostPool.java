package dev.assay.orchestration.pool;

import com.google.common.collect.Maps;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.Conduct;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.pool.Paces;
import dev.assay.workflow.pool.Placement;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Journal;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** All that a job knows of its hosts, for putting a run together and for carrying it into the next. */
public record HostPool(
        HeldHosts held, HostConduct conduct, HostChooser chooser, Stragglers stragglers, Errands errands, Paces paces) {
    public record Saved(
            List<HeldHost> held,
            Map<HostName, Conduct> conduct,
            Map<Integer, HostName> homes,
            Map<HostName, Paces.Pace> paces,
            List<HostName> absent) {
        public static final Saved EMPTY = new Saved(List.of(), Map.of(), Map.of(), Map.of(), List.of());
    }

    public static HostPool restore(Saved saved, Journal journal, JobSpec.Timeouts timeouts) {
        HeldHosts held = new HeldHosts(journal, timeouts);
        saved.held.forEach(held::add);
        HostConduct conduct = new HostConduct(saved.conduct, saved.absent, journal, held);
        Paces paces = new Paces(saved.paces);
        Stragglers stragglers = new Stragglers(paces, timeouts.lateMillis());
        Errands errands = new Errands(stragglers);
        HostChooser chooser = new HostChooser(held, conduct, stragglers, errands, new Placement(saved.homes));
        return new HostPool(held, conduct, chooser, stragglers, errands, paces);
    }

    public Saved save() {
        return new Saved(held.all(), conduct.save(), chooser.save(), paces.save(), conduct.absent());
    }

    /** From now on, marks the hosts that are late with their training or their errands. */
    public void watchClocks() {
        for (Runnable clock : List.<Runnable>of(stragglers::watch, errands::watch)) {
            Promise<Void> unused = Async.procedure(clock::run).exceptionally(cancelled -> null);
        }
    }

    /** The part that is about these hosts and shards. */
    public Saved lend(List<HeldHost> hosts, List<Integer> shards) {
        Set<HostName> names = hosts.stream().map(HeldHost::name).collect(Collectors.toSet());
        return new Saved(
                hosts,
                new TreeMap<>(Maps.filterKeys(conduct.save(), names::contains)),
                new TreeMap<>(Maps.filterKeys(chooser.save(), Set.copyOf(shards)::contains)),
                new TreeMap<>(Maps.filterKeys(paces.save(), names::contains)),
                List.of());
    }

    public void takeBack(Saved lent, Saved returned) {
        lent.held.stream().filter(host -> !returned.held.contains(host)).forEach(held::forget);
        conduct.adopt(returned.conduct);
        paces.adopt(returned.paces);
        returned.homes.forEach((shard, host) -> {
            var unusedEarlierHome = chooser.move(shard, host);
        });
    }
}
