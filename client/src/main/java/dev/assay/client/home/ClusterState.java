package dev.assay.client.home;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.executor.Numerics;
import dev.assay.temporal.local.Daemon;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A home's local cluster, as {@code cluster.json} records it. It outlasts the processes, to keep the ports and the store.
 *
 * @param durable whether Temporal is the real server, and not the one in memory
 * @param temporary whether a command started the cluster for itself, so that the last command to leave stops it
 * @param swarm where Kubo listens for peers, if it does
 */
public record ClusterState(
        int version,
        ClusterShape shape,
        ClusterShape.Store store,
        Numerics numerics,
        boolean durable,
        boolean temporary,
        int temporalPort,
        int uiPort,
        int ipfsPort,
        @Nullable String swarm,
        List<Member> members)
        implements Home.Versioned {
    public static final int VERSION = 1;
    private static final String FILE = "cluster.json";

    /** What a process is for. */
    public enum Role {
        TEMPORAL,
        IPFS,
        CHAIN,
        COORDINATOR,
        HOST;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One process.
     *
     * @param arguments what it was started with, so that it is started again if they have to change
     */
    public record Member(Role role, String name, List<String> arguments, Daemon daemon) {
        public static final String METRICS = "--metrics";

        /** The port on which it serves metrics, if it does. */
        public Optional<Integer> metricsPort() {
            int flag = arguments.indexOf(METRICS);
            return flag < 0 ? Optional.empty() : Optional.of(Integer.valueOf(arguments.get(flag + 1)));
        }
    }

    /** One that has kept nothing, neither in a Temporal server nor in Kubo. */
    public static ClusterState withoutServers(int temporalPort, int uiPort, int ipfsPort, List<Member> members) {
        ClusterShape shape = ClusterShape.withHosts(0);
        var store = ClusterShape.Store.DIR;
        return new ClusterState(
                VERSION, shape, store, Numerics.DEFAULT, false, false, temporalPort, uiPort, ipfsPort, null, members);
    }

    public static Optional<ClusterState> read(Home home) throws IOException {
        return home.read(
                FILE,
                ClusterState.class,
                VERSION,
                "End the cluster's processes, then remove the file: no job is kept in it.");
    }

    /** The home's cluster, if any of its processes is alive. */
    public static Optional<ClusterState> ifUp(Home home) throws IOException {
        return read(home).filter(ClusterState::isUp);
    }

    public void write(Home home) throws IOException {
        home.write(FILE, this);
    }

    public String temporalAddress() {
        return "127.0.0.1:" + temporalPort;
    }

    public Optional<String> ui() {
        return durable ? Optional.of("http://127.0.0.1:" + uiPort) : Optional.empty();
    }

    /** Whether any of its processes is alive. */
    public boolean isUp() {
        return members.stream().anyMatch(member -> member.daemon().alive());
    }

    public boolean runs(Role role) {
        return members.stream()
                .anyMatch(member -> member.role() == role && member.daemon().alive());
    }

    public String storeLocation(Home home) {
        if (store.isService()) {
            return store.name();
        }
        return store.equals(ClusterShape.Store.IPFS) ? "http://127.0.0.1:" + ipfsPort : home.storeFolder();
    }

    public ClusterState with(boolean nowTemporary, List<Member> nowMembers) {
        return new ClusterState(
                version,
                shape,
                store,
                numerics,
                durable,
                nowTemporary,
                temporalPort,
                uiPort,
                ipfsPort,
                swarm,
                List.copyOf(nowMembers));
    }

    /** Throws if a server has died that no command can do without. */
    public void requireServing() {
        if (!runs(Role.COORDINATOR)) {
            // Another may be running in the foreground, so this is no reason to give up.
            Console.say("The cluster's coordinator has died. 'assay up' restarts it.");
        }
        for (Role role : List.of(Role.TEMPORAL, Role.IPFS)) {
            if (!runs(role) && (role != Role.IPFS || store.equals(ClusterShape.Store.IPFS))) {
                throw ClientException.failed(
                        "the cluster's " + role + " process has died. 'assay up' restarts it, and every job goes on.");
            }
        }
    }
}
