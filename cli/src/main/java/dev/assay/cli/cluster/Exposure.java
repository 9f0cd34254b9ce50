package dev.assay.cli.cluster;

import com.google.common.net.HostAndPort;
import org.jspecify.annotations.Nullable;

/**
 * The ports of a local cluster that other machines are to reach. Each is missing for what the home used last.
 *
 * @param swarm where Kubo listens for the nodes of hosts, or {@link #OFF}
 */
public record Exposure(
        @Nullable HostAndPort gateway, @Nullable String swarm) {
    public static final Exposure AS_BEFORE = new Exposure(null, null);
    public static final String OFF = "off";
}
