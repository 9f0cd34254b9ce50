package dev.assay.workflow.waiting;

import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a job asks of each host.
 *
 * @param only empty if any name will do
 */
public record HostNeeds(
        JobKey job,
        String executor,
        @Nullable String device,
        long modelBytes,
        double creditsPerTflop,
        long memoryBytes,
        List<HostName> only,
        boolean onChain) {

    /** For each host that is known, or that the job names. */
    public SortedMap<HostName, Obstacle> obstacles(List<Sighting> hosts) {
        SortedMap<HostName, Obstacle> found = new TreeMap<>();
        only.forEach(named -> found.put(named, Obstacle.NOT_JOINED));
        hosts.forEach(host -> found.put(host.host(), obstacle(host)));
        return found;
    }

    Obstacle obstacle(Sighting host) {
        Presence presence = host.presence();
        if (!only.isEmpty() && !only.contains(host.host())) {
            return Obstacle.NOT_NAMED;
        }
        if (host.revoked()) {
            return Obstacle.REVOKED;
        }
        if (host.banned()) {
            return Obstacle.BANNED;
        }
        if (presence == null) {
            return Obstacle.OFFLINE;
        }
        Presence.Allowed allowed = presence.allowed();
        Obstacle byItsOptions = allowed == null ? Obstacle.UNKNOWN : obstacle(allowed);
        if (!byItsOptions.isPassing() || host.occupant(job).isEmpty()) {
            return byItsOptions;
        }
        return presence.job() == null ? Obstacle.BLOCKED : Obstacle.BUSY;
    }

    private Obstacle obstacle(Presence.Allowed allowed) {
        if (!allowed.executors().contains(executor)) {
            return Obstacle.EXECUTOR;
        }
        if (device != null && !device.equals(allowed.device())) {
            return Obstacle.DEVICE;
        }
        if (memoryBytes > allowed.memoryBytes()) {
            return Obstacle.MEMORY;
        }
        if (modelBytes > allowed.largestModelBytes()) {
            return Obstacle.MODEL_SIZE;
        }
        if (allowed.tokensOnly() && !onChain) {
            return Obstacle.SETTLEMENT;
        }
        return creditsPerTflop < allowed.lowestPrice() ? Obstacle.PRICE : Obstacle.NONE;
    }
}
