package dev.assay.workflow.pool;

import dev.assay.workflow.message.HostName;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Which host each shard lives on. A shard moves only when it has to, so that its data moves once. */
public final class Placement {
    private final SortedMap<Integer, HostName> homes;

    public Placement(Map<Integer, HostName> homes) {
        this.homes = new TreeMap<>(homes);
    }

    public Map<Integer, HostName> save() {
        return new TreeMap<>(homes);
    }

    @Nullable
    public HostName home(int shard) {
        return homes.get(shard);
    }

    public void move(int shard, HostName host) {
        homes.put(shard, host);
    }

    public int load(HostName host) {
        return Collections.frequency(homes.values(), host);
    }

    /**
     * Gives new shards a home, and moves shards for as long as that makes the round shorter. A shard whose host is gone
     * is left to be reassigned.
     */
    public void spread(int shards, List<HostName> hosts, ToIntFunction<HostName> slowness) {
        if (hosts.isEmpty()) {
            return;
        }
        Map<HostName, Integer> loads = new HashMap<>();
        homes.values().forEach(host -> loads.merge(host, 1, Integer::sum));
        ToIntFunction<HostName> time = host -> loads.getOrDefault(host, 0) * slowness.applyAsInt(host);
        ToIntFunction<HostName> withOneMore = host -> time.applyAsInt(host) + slowness.applyAsInt(host);
        for (int shard = 0; shard < shards; shard++) {
            if (!homes.containsKey(shard)) {
                HostName soonest = Collections.min(hosts, Comparator.comparingInt(withOneMore));
                loads.merge(soonest, 1, Integer::sum);
                homes.put(shard, soonest);
            }
        }
        while (true) {
            HostName last = Collections.max(hosts, Comparator.comparingInt(time));
            HostName soonest = Collections.min(hosts, Comparator.comparingInt(withOneMore));
            if (withOneMore.applyAsInt(soonest) >= time.applyAsInt(last)) {
                return;
            }
            homes.entrySet().stream()
                    .filter(home -> home.getValue().equals(last))
                    .findFirst()
                    .orElseThrow()
                    .setValue(soonest);
            loads.merge(last, -1, Integer::sum);
            loads.merge(soonest, 1, Integer::sum);
        }
    }
}
