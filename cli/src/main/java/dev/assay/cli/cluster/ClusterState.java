package dev.assay.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.assay.executor.Numerics;
import dev.assay.temporal.local.Daemon;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
        List<Member> members) {
    static final int VERSION = 1;
    private static final String FILE = "cluster.json";

    /** What a process is for. */
    public enum Role {
        TEMPORAL,
        IPFS,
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
        static final String METRICS = "--metrics";

        /** The port on which it serves metrics, if it does. */
        public Optional<Integer> metricsPort() {
            int flag = arguments.indexOf(METRICS);
            return flag < 0 ? Optional.empty() : Optional.of(Integer.valueOf(arguments.get(flag + 1)));
        }
    }

    public static Optional<ClusterState> read(Home home) throws IOException {
        Path file = home.root().resolve(FILE);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try {
            ClusterState state = Json.MAPPER.readValue(file.toFile(), ClusterState.class);
            if (state.version == VERSION) {
                return Optional.of(state);
            }
            throw new IOException(
                    file + " has format " + state.version + ", which takes a newer Assay. Upgrade this one.");
        } catch (JsonProcessingException e) {
            throw new IOException(
                    file + " is damaged. End the cluster's processes, then remove the file: no job is kept in it.", e);
        }
    }

    void write(Home home) throws IOException {
        WholeFile.write(home.file(FILE), Json.pretty(this).getBytes(UTF_8));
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

    boolean runs(Role role) {
        return members.stream()
                .anyMatch(member -> member.role() == role && member.daemon().alive());
    }

    String storeLocation(Home home) {
        return store == ClusterShape.Store.IPFS ? "http://127.0.0.1:" + ipfsPort : Stores.defaultLocation(home);
    }

    ClusterState with(boolean nowTemporary, List<Member> nowMembers) {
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
}
