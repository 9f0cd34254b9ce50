package dev.assay.workflow.pool;

import dev.assay.workflow.message.HostName;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Which host each shard lives on. A shard moves only when it has to, so that its data moves once. */
final class Placement {
    private final SortedMap<Integer, HostName> homes;

    Placement(Map<Integer, HostName> homes) {
        this.homes = new TreeMap<>(homes);
    }

    Map<Integer, HostName> save() {
        return new TreeMap<>(homes);
    }

    @Nullable
    HostName home(int shard) {
        return homes.get(shard);
    }

    void move(int shard, HostName host) {
        homes.put(shard, host);
    }

    int load(HostName host) {
        return Collections.frequency(homes.values(), host);
    }

    /** Gives new shards a home and evens out the hosts' loads. A shard whose host is gone is left to be reassigned. */
    void spread(int shards, List<HostName> hosts) {
        if (hosts.isEmpty()) {
            return;
        }
        Map<HostName, Integer> loads = new HashMap<>();
        hosts.forEach(host -> loads.put(host, load(host)));
        Comparator<HostName> byLoad = Comparator.comparing(host -> loads.getOrDefault(host, 0));
        for (int shard = 0; shard < shards; shard++) {
            if (!homes.containsKey(shard)) {
                HostName lightest = Collections.min(hosts, byLoad);
                loads.merge(lightest, 1, Integer::sum);
                homes.put(shard, lightest);
            }
        }
        while (Collections.max(loads.values()) > Collections.min(loads.values()) + 1) {
            HostName heaviest = Collections.max(hosts, byLoad);
            HostName lightest = Collections.min(hosts, byLoad);
            homes.entrySet().stream()
                    .filter(home -> home.getValue().equals(heaviest))
                    .findFirst()
                    .orElseThrow()
                    .setValue(lightest);
            loads.merge(heaviest, -1, Integer::sum);
            loads.merge(lightest, 1, Integer::sum);
        }
    }
}
