package dev.assay.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.assay.cli.cluster.GatewayAddress;
import dev.assay.cli.cluster.LocalChain;
import dev.assay.cli.cluster.LocalCluster;
import dev.assay.cli.option.NumericsOptions;
import dev.assay.cli.option.Output;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.Home;
import dev.assay.compute.model.Engines;
import dev.assay.executor.drill.Drill;
import dev.assay.gateway.wire.Addresses;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay up}. */
@Command(
        name = "up",
        description = {
            "Start a local cluster in the background.",
            "Run it again to restart whatever died. With no options, a running cluster keeps the ones it has."
        },
        footer = {"assay up --hosts 3", "assay up --drill lazy,crash --metrics"})
public final class UpCommand implements Callable<Integer> {
    private static final int MOST_HOSTS = 64;

    @Option(names = "--hosts", paramLabel = "N", description = "How many honest hosts (default: 2).")
    private int hosts = ClusterShape.DEFAULT_HOSTS;

    @Option(
            names = "--drill",
            paramLabel = "MODE",
            split = ",",
            description = "Add a dishonest host named drill-MODE for each of: ${COMPLETION-CANDIDATES}.")
    private List<Drill> drills = new ArrayList<>();

    @Option(
            names = "--store",
            paramLabel = "ipfs|dir|s3://BUCKET/PREFIX",
            description = "Default: the one used last, else ipfs.")
    private ClusterShape.@Nullable Store store;

    @Option(
            names = "--gateway",
            paramLabel = "ADDRESS:PORT",
            description =
                    "Where hosts connect; 0.0.0.0:7243 admits other machines. Default: as last time, else 127.0.0.1:7243.")
    private @Nullable HostAndPort gateway;

    @Option(
            names = "--swarm",
            paramLabel = "IP:PORT|off",
            description = "Where Kubo listens for hosts' own nodes. Default: as last time, else off.")
    private @Nullable String swarm;

    @Option(
            names = "--metrics",
            description = "Have the coordinator and each host serve Prometheus metrics, from port 9464 up.")
    private boolean metrics;

    @Option(
            names = "--chain",
            description =
                    "Also run a local EVM chain, with a test token and funded accounts. The home keeps it from then on.")
    private boolean chain;

    @Mixin
    private NumericsOptions numerics = new NumericsOptions();

    @Mixin
    private Output output = new Output();

    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec command;

    private record Started(
            String temporal,
            String namespace,
            @Nullable String ui,
            String gateway,
            ClusterShape.Store store,
            boolean durable,
            List<Running> processes,
            LocalChain.@Nullable Addresses chain) {}

    private record Running(
            ClusterState.Role role,
            String name,
            long pid,
            @Nullable String metrics) {}

    @Override
    public Integer call() throws IOException {
        if (hosts < 0 || hosts > MOST_HOSTS) {
            throw ClientException.badInput("--hosts takes a number from 0 to " + MOST_HOSTS + ".");
        }
        if (swarm != null && !swarm.equals(LocalCluster.NO_SWARM) && !isIpAndPort(swarm)) {
            throw ClientException.badInput("--swarm takes an IP address and a port, such as 0.0.0.0:4001, or off.");
        }
        Home home = Home.fromEnvironment();
        ClusterShape asked =
                new ClusterShape(hosts, drills, store, numerics.given().orElse(null), metrics);
        boolean bare = requireNonNull(command).commandLine().getParseResult().matchedOptions().stream()
                .allMatch(option ->
                        List.of("--json", "--gateway", "--swarm", "--chain").contains(option.longestName()));
        ClusterShape shape = ClusterState.read(home)
                .filter(last -> bare && !last.temporary() && !last.members().isEmpty())
                .map(ClusterState::shape)
                .orElse(asked);
        if (chain) {
            LocalChain.add(home);
        }
        ClusterState state = new LocalCluster(home).up(shape, gateway, swarm);
        String listening = GatewayAddress.of(home).address();

        if (swarm != null && state.swarm() != null) {
            Console.say(
                    "Whoever reaches " + swarm
                            + " can fetch any encrypted blob whose CID it knows. The gateway's limits and 'assay revoke' do not cover that port.");
        }
        String named = System.getenv().getOrDefault("TEMPORAL_ADDRESS", "");
        if (!named.isEmpty() && !named.equals(state.temporalAddress())) {
            Console.say("TEMPORAL_ADDRESS is set, so other commands go to " + Text.harmless(named)
                    + " and not to this cluster.");
        }
        show(state, listening, home);
        return 0;
    }

    private void show(ClusterState state, String listening, Home home) throws IOException {
        List<Running> processes = state.members().stream()
                .map(member -> new Running(
                        member.role(),
                        member.name(),
                        member.daemon().pid(),
                        member.metricsPort()
                                .map(port -> "http://127.0.0.1:" + port + "/metrics")
                                .orElse(null)))
                .toList();
        String ui = state.ui().orElse(null);
        var started = new Started(
                state.temporalAddress(),
                "default",
                ui,
                listening,
                state.store(),
                state.durable(),
                processes,
                LocalChain.read(home).map(LocalChain::addresses).orElse(null));
        output.show(started, () -> {
            List<String> lines = new ArrayList<>();
            lines.add("The cluster is up: "
                    + processes.stream().map(Running::name).collect(joining(", ")));
            lines.add("  Temporal  " + state.temporalAddress() + (ui == null ? "" : ", with its UI at " + ui));
            lines.add("  gateway   " + listening);
            lines.add(
                    "  store     " + state.store() + (state.swarm() == null ? "" : ", with peers on " + state.swarm()));
            if (started.chain != null) {
                lines.add("  chain     " + started.chain.rpc() + ", with the test token " + started.chain.token());
            }
            lines.add("  numerics  " + Engines.installed(state.numerics()).describe());
            processes.stream()
                    .filter(process -> process.metrics != null)
                    .forEach(process -> lines.add("  metrics   " + process.metrics + " for " + process.name));
            lines.add("  logs      " + home.root().resolve("logs"));
            return lines;
        });
    }

    private static boolean isIpAndPort(String text) {
        try {
            return InetAddresses.isInetAddress(Addresses.parse(text).getHost());
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
