package dev.assay.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.HostAndPort;
import dev.assay.client.connection.ClassPreloader;
import dev.assay.client.connection.Endpoints;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.client.home.ClusterShape.Store;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.ClusterState.Member;
import dev.assay.client.home.ClusterState.Role;
import dev.assay.client.home.EngineSetup;
import dev.assay.client.home.Home;
import dev.assay.evm.ChainSettings;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.store.StoreService;
import dev.assay.store.StoreUnavailableException;
import dev.assay.temporal.local.KuboNode;
import dev.assay.temporal.local.Ports;
import dev.assay.temporal.local.ProgramCommand;
import dev.assay.temporal.local.TemporalServer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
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

    /** What a home that never had a cluster starts from: the usual ports of Temporal, its UI and Kubo. */
    private static final ClusterState NONE = ClusterState.withoutServers(7233, 8233, 5001, List.of());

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
        ClusterState last = ClusterState.read(home).orElse(NONE);
        boolean wasUp = last.isUp();
        ServerPrograms servers = ServerPrograms.choose(shape, last);
        String swarm = NO_SWARM.equals(newSwarm) ? null : newSwarm != null ? newSwarm : last.swarm();
        if (newSwarm != null && swarm != null && !servers.store().equals(Store.IPFS)) {
            throw ClientException.badInput("--swarm needs the ipfs store.");
        }
        StoreService.at(servers.store().name()).ifPresent(service -> requireAnswer(service, servers.store()));
        home.owner();
        boolean called = last.runs(Role.COORDINATOR) || last.runs(Role.HOST);
        GatewayAddress gateway = GatewayAddress.settle(home, newGateway, called);
        try {
            boolean temporalRuns = last.runs(Role.TEMPORAL);
            var planned = new ClusterState(
                    ClusterState.VERSION,
                    shape,
                    servers.store(),
                    requireNonNullElse(shape.numerics(), last.numerics()),
                    temporalRuns ? last.durable() : servers.temporal().isPresent(),
                    temporary,
                    port(last.temporalPort(), temporalRuns),
                    port(last.uiPort(), temporalRuns),
                    port(last.ipfsPort(), last.runs(Role.IPFS)),
                    swarm,
                    last.members());
            Processes processes = new Processes(home, planned);
            startServers(servers, processes);
            startOwn(gateway, processes);
            return processes.state();
        } catch (IOException | RuntimeException e) {
            if (!wasUp) {
                stop();
            }
            throw e;
        }
    }

    private static void requireAnswer(StoreService service, Store store) {
        try {
            new Endpoints(null, store.name()).store().probe();
        } catch (StoreUnavailableException e) {
            throw ClientException.failed(e.getMessage() + ". " + service.advice());
        }
    }

    private int port(int wanted, boolean isOurs) throws IOException {
        return isOurs ? wanted : new PortClaims(home).claim(wanted);
    }

    private void startServers(ServerPrograms servers, Processes processes) throws IOException {
        ClusterState state = processes.state();
        Member temporal =
                processes.ensure(Role.TEMPORAL, "temporal", List.of(), () -> servers.launchTemporal(home, state));
        if (state.store().equals(Store.IPFS)) {
            List<String> swarm = Stream.ofNullable(state.swarm()).toList();
            Member ipfs = processes.ensure(Role.IPFS, "ipfs", swarm, () -> servers.launchKubo(home, state));
            processes.awaitReady(ipfs, () -> KuboNode.isReady(state.ipfsPort()));
        }
        Optional<LocalChain> chain = LocalChain.read(home);
        if (chain.isPresent()) {
            chain.get().start(home, processes, hosts(state.shape()).keySet());
        }
        ClassPreloader.await();
        processes.awaitReady(temporal, () -> TemporalServer.isReady(state.temporalPort()));
    }

    /** The coordinator and the hosts. */
    private void startOwn(GatewayAddress gateway, Processes processes) throws IOException {
        ClusterState state = processes.state();
        Map<String, List<String>> hosts = hosts(state.shape());
        processes.stop(member -> member.role() == Role.HOST && !hosts.containsKey(member.name()));
        List<String> serving = new ArrayList<>(List.of("--local-temporal", state.temporalAddress()));
        serving.addAll(List.of("--store", state.storeLocation(home), "--gateway", gateway.address()));
        List<Member> ours = new ArrayList<>(List.of(own(processes, Role.COORDINATOR, "coordinator", serving, 0)));
        String executors =
                String.join(",", EngineSetup.installed(state.numerics()).names());
        for (Map.Entry<String, List<String>> host : hosts.entrySet()) {
            List<String> working = new ArrayList<>(host.getValue());
            working.addAll(List.of("--gateway", gateway.reachable().toString(), "--executors", executors));
            ours.add(own(processes, Role.HOST, host.getKey(), working, ours.size()));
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
            Map<String, String> variables =
                    new HashMap<>(Map.of(Home.VARIABLE, home.root().toString()));
            if (role == Role.HOST) {
                // The accounts that the environment names are the owner's.
                variables.put(ChainSettings.KEYSTORE, "");
                StoreService.ALL.forEach(service -> service.secrets().forEach(secret -> variables.put(secret, "")));
            }
            return new ProgramCommand(JvmCommand.command(arguments), variables);
        });
    }

    private Path readyFile(String name) throws IOException {
        return home.folder("run").resolve(name + ".ready");
    }
}
