package dev.assay.cli.cluster;

import com.google.common.net.HostAndPort;
import dev.assay.client.connection.ClassPreloader;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.client.home.ClusterShape.Store;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.ClusterState.Member;
import dev.assay.client.home.ClusterState.Role;
import dev.assay.client.home.EngineSetup;
import dev.assay.client.home.Home;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.gateway.wire.Addresses;
import dev.assay.temporal.local.InMemoryServer;
import dev.assay.temporal.local.KuboNode;
import dev.assay.temporal.local.Ports;
import dev.assay.temporal.local.ProgramCommand;
import dev.assay.temporal.local.TemporalServer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Temporal, Kubo, a coordinator and some hosts on this machine, each a background process of its own. */
public final class LocalCluster {
    /** In place of an address for Kubo's peers. */
    public static final String NO_SWARM = "off";

    /** Whoever holds it keeps other commands from starting or stopping the cluster. */
    static final String LOCK = "cluster.lock";

    private static final int TEMPORAL_PORT = 7233;
    private static final int UI_PORT = 8233;
    private static final int IPFS_PORT = 5001;
    private static final int FIRST_METRICS_PORT = 9464;

    private final Home home;

    public LocalCluster(Home home) {
        this.home = home;
    }

    /**
     * Makes the cluster what the shape says, starting only what is not running, and returns once it can take jobs.
     *
     * @param gateway where hosts connect; missing for what the home used last
     * @param swarm where Kubo listens for the nodes of hosts, or {@link #NO_SWARM}; missing likewise
     */
    public ClusterState up(ClusterShape shape, @Nullable HostAndPort gateway, @Nullable String swarm)
            throws IOException {
        try (FileChannel unused = home.lock(LOCK)) {
            return start(shape, gateway, swarm, false);
        }
    }

    /** Returns whether there was anything to stop. */
    public boolean down() throws IOException {
        try (FileChannel unused = home.lock(LOCK)) {
            return stop();
        }
    }

    boolean stop() throws IOException {
        Optional<ClusterState> running = ClusterState.ifUp(home);
        if (running.isPresent()) {
            new Processes(home, running.get()).stop(member -> true);
        }
        return running.isPresent();
    }

    ClusterState startTemporary(ClusterShape shape) throws IOException {
        return start(shape, null, null, true);
    }

    private ClusterState start(
            ClusterShape shape, @Nullable HostAndPort newGateway, @Nullable String newSwarm, boolean temporary)
            throws IOException {
        Optional<ClusterState> last = ClusterState.read(home);
        boolean wasUp = last.filter(ClusterState::isUp).isPresent();
        ServerPrograms servers = ServerPrograms.choose(shape, last);
        String swarm =
                newSwarm != null ? newSwarm : last.map(ClusterState::swarm).orElse(NO_SWARM);
        if (newSwarm != null && !swarm.equals(NO_SWARM) && servers.store() != Store.IPFS) {
            throw ClientException.badInput("--swarm needs the ipfs store.");
        }
        home.owner();
        boolean called = last.filter(state -> state.runs(Role.COORDINATOR) || state.runs(Role.HOST))
                .isPresent();
        GatewayAddress gateway = GatewayAddress.settle(home, newGateway, called);
        try {
            ClusterState planned = plan(shape, servers, last, swarm.equals(NO_SWARM) ? null : swarm, temporary);
            return startAll(shape, servers, gateway, new Processes(home, planned));
        } catch (IOException | RuntimeException e) {
            if (!wasUp) {
                stop();
            }
            throw e;
        }
    }

    private ClusterState plan(
            ClusterShape shape,
            ServerPrograms servers,
            Optional<ClusterState> last,
            @Nullable String swarm,
            boolean temporary)
            throws IOException {
        boolean temporalRuns = last.filter(state -> state.runs(Role.TEMPORAL)).isPresent();
        boolean ipfsRuns = last.filter(state -> state.runs(Role.IPFS)).isPresent();
        return new ClusterState(
                ClusterState.VERSION,
                shape,
                servers.store(),
                Optional.ofNullable(shape.numerics())
                        .or(() -> last.map(ClusterState::numerics))
                        .orElse(Numerics.DEFAULT),
                temporalRuns ? last.orElseThrow().durable() : servers.temporal().isPresent(),
                temporary,
                port(last.map(ClusterState::temporalPort).orElse(TEMPORAL_PORT), temporalRuns),
                port(last.map(ClusterState::uiPort).orElse(UI_PORT), temporalRuns),
                port(last.map(ClusterState::ipfsPort).orElse(IPFS_PORT), ipfsRuns),
                swarm,
                last.map(ClusterState::members).orElse(List.of()));
    }

    private int port(int wanted, boolean isOurs) throws IOException {
        return isOurs ? wanted : new PortClaims(home).claim(wanted);
    }

    private ClusterState startAll(
            ClusterShape shape, ServerPrograms servers, GatewayAddress gateway, Processes processes)
            throws IOException {
        ClusterState state = processes.state();
        Member temporal = processes.ensure(
                Role.TEMPORAL,
                "temporal",
                List.of(),
                () -> servers.temporal().isPresent()
                        ? TemporalServer.launch(
                                servers.temporal().get(), home.folder("temporal"), state.temporalPort(), state.uiPort())
                        : InMemoryServer.launch(state.temporalPort()));
        if (state.store() == Store.IPFS) {
            Member ipfs = processes.ensure(
                    Role.IPFS,
                    "ipfs",
                    Stream.ofNullable(state.swarm()).toList(),
                    () -> state.swarm() == null
                            ? KuboNode.prepare(servers.ipfs().orElseThrow(), home.folder("ipfs"), state.ipfsPort())
                            : KuboNode.prepareForPeers(
                                    servers.ipfs().orElseThrow(),
                                    home.folder("ipfs"),
                                    state.ipfsPort(),
                                    Addresses.parse(state.swarm())));
            processes.awaitReady(ipfs, () -> KuboNode.isReady(state.ipfsPort()));
        }
        ClassPreloader.await();
        processes.awaitReady(temporal, () -> TemporalServer.isReady(state.temporalPort()));

        Map<String, List<String>> hosts = hosts(shape);
        processes.stop(member -> member.role() == Role.HOST && !hosts.containsKey(member.name()));
        List<String> serving = List.of(
                "--local-temporal",
                state.temporalAddress(),
                "--store",
                state.storeLocation(home),
                "--gateway",
                gateway.address());
        List<Member> ours = new ArrayList<>(List.of(own(processes, Role.COORDINATOR, "coordinator", serving, 0)));
        List<String> working = List.of(
                "--gateway",
                gateway.reachable().toString(),
                "--executors",
                String.join(",", EngineSetup.installed(state.numerics()).names()));
        for (Map.Entry<String, List<String>> host : hosts.entrySet()) {
            ours.add(own(
                    processes,
                    Role.HOST,
                    host.getKey(),
                    Stream.concat(host.getValue().stream(), working.stream()).toList(),
                    ours.size()));
        }
        for (Member member : ours) {
            Path ready = readyFile(member.name());
            processes.awaitReady(member, () -> Files.exists(ready));
            String whyLeaving = Files.readString(ready);
            if (!whyLeaving.isEmpty()) {
                Console.say(member.name() + " is not running: " + whyLeaving);
                processes.stop(member::equals);
            }
        }
        return processes.state();
    }

    private static Map<String, List<String>> hosts(ClusterShape shape) {
        Map<String, List<String>> hosts = new LinkedHashMap<>();
        for (int number = 1; number <= shape.hosts(); number++) {
            hosts.put("host-" + number, List.of("--name", "host-" + number));
        }
        for (Drill drill : shape.drills()) {
            String name = "drill-" + drill;
            for (int copy = 2; hosts.containsKey(name); copy++) {
                name = "drill-" + drill + "-" + copy;
            }
            hosts.put(name, List.of("--name", name, "--drill", drill.toString()));
        }
        return hosts;
    }

    /** Runs this same program as a coordinator or a host, the one with this index among the cluster's. */
    private Member own(Processes processes, Role role, String name, List<String> options, int index)
            throws IOException {
        ClusterState state = processes.state();
        List<String> arguments = new ArrayList<>(List.of(role.toString()));
        arguments.addAll(options);
        Numerics numerics = state.numerics();
        arguments.addAll(List.of("--device", numerics.device(), "--threads", Integer.toString(numerics.threads())));
        arguments.addAll(List.of("--numerics", numerics.portable() ? "portable" : "native"));
        EngineSetup.keepPython(Home.fromEnvironment())
                .ifPresent(python -> arguments.addAll(List.of("--python", python)));

        if (state.shape().metrics()) {
            Optional<Integer> kept = state.members().stream()
                    .filter(member -> member.name().equals(name))
                    .findFirst()
                    .flatMap(Member::metricsPort);
            int wanted = FIRST_METRICS_PORT + index;
            // A process that has just been started may not be listening yet.
            boolean promised = state.members().stream()
                    .anyMatch(member -> member.metricsPort().equals(Optional.of(wanted)));
            int port = kept.isPresent() ? kept.get() : promised ? Ports.preferred(0) : port(wanted, false);
            arguments.addAll(List.of(Member.METRICS, Integer.toString(port)));
        }
        arguments.addAll(List.of("--ready-file", readyFile(name).toString()));
        return processes.ensure(role, name, arguments, () -> {
            Files.deleteIfExists(readyFile(name));
            return new ProgramCommand(
                    JvmCommand.command(arguments),
                    Map.of(Home.VARIABLE, home.root().toString()));
        });
    }

    private Path readyFile(String name) throws IOException {
        return home.folder("run").resolve(name + ".ready");
    }
}
