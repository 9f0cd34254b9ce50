package dev.assay.orchestration.round;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.Traffic;
import dev.assay.workflow.work.ShardRound;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The bytes that each round has moved. A task's count for the round that it is of, or else for the next to end. */
final class RoundTraffic {
    private final NavigableMap<Integer, Map<HostName, Traffic>> byRound = new TreeMap<>();
    private @Nullable Long ownerBytes;

    /** {@code ownerBytes} is all of it unless the coordinator has counted its own. */
    record Moved(Map<HostName, Traffic> byHost, long totalBytes, long ownerBytes) {}

    void add(int round, HostName host, Traffic moved) {
        byRound.computeIfAbsent(round, unused -> new TreeMap<>()).merge(host, moved, Traffic::plus);
    }

    void addUpload(ShardRound work, HeldHost host, Sealed upload) {
        add(work.round(), host.name(), new Traffic(upload.blob().size(), 0));
    }

    void addOwners(@Nullable Long bytes) {
        if (bytes != null) {
            ownerBytes = bytes + Objects.requireNonNullElse(ownerBytes, 0L);
        }
    }

    Moved take(int round) {
        Map<HostName, Traffic> moved = new TreeMap<>();
        byRound.headMap(round, true)
                .values()
                .forEach(hosts -> hosts.forEach((host, more) -> moved.merge(host, more, Traffic::plus)));
        byRound.headMap(round, true).clear();
        long total = moved.values().stream()
                .mapToLong(host -> host.sent() + host.received())
                .sum();
        long owners = Objects.requireNonNullElse(ownerBytes, total);
        ownerBytes = null;
        return new Moved(moved, total, owners);
    }
}
