package dev.assay.cli;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpServer;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.command.DemoJob;
import dev.assay.cli.option.OutOption;
import dev.assay.cli.option.Output;
import dev.assay.cli.terminal.JobFollower;
import dev.assay.cli.terminal.Logging;
import dev.assay.client.connection.ClassPreloader;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.Home;
import dev.assay.client.job.JobHandle;
import dev.assay.compute.model.Engines;
import dev.assay.coordinator.Coordinator;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Numerics;
import dev.assay.gateway.wire.Invitation;
import dev.assay.host.Host;
import dev.assay.host.HostSettings;
import dev.assay.host.Policy;
import dev.assay.store.BlobStore;
import dev.assay.store.DirectoryStore;
import dev.assay.store.KuboStore;
import dev.assay.temporal.local.Daemon;
import dev.assay.temporal.local.InMemoryServer;
import dev.assay.temporal.local.Ports;
import dev.assay.temporal.local.TemporalServer;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * Runs a tiny job within one process, only so that the JVM sees which classes Assay loads. The launcher has it archive
 * them after each build, which halves the time that every command takes to start.
 */
public final class ClassListRun {
    private ClassListRun() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createTempDirectory("assay-class-list");
        int status = 1;
        try {
            runJob(new Home(folder));
            status = 0;
        } catch (IOException | RuntimeException e) {
            Console.say(Throwables.getStackTraceAsString(e));
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            System.exit(status);
        }
    }

    private static void runJob(Home home) throws IOException {
        Logging.takeOver();
        Logging.serve();
        Main.parser("").getUsageMessage();
        Main.parser("run").parseArgs("run", "job.yaml", "--out", "out", "--json");
        askAStandInForKubo();
        int port = Ports.preferred(0);
        InMemoryServer.start(port);
        var unusedAnswer = TemporalServer.isReady(port);
        ClassPreloader.begin();
        CommandConnection cluster = connectWithin(home, port);

        BlobStore store = new DirectoryStore(home.folder("store"));
        Engines engines = Engines.installed(Numerics.DEFAULT);
        Identity owner = home.owner();
        Coordinator coordinator = new Coordinator(owner, cluster.client(), store, engines);
        coordinator.start();
        HostAndPort gateway = HostAndPort.fromParts(
                "127.0.0.1", coordinator.listen(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0)));
        for (HostName name : List.of(new HostName("one"), new HostName("two"))) {
            Invitation invitation =
                    Invitation.sign(owner, new Invitation.Terms(name, false, 0, Long.MAX_VALUE), gateway);
            var settings = new HostSettings(
                    name,
                    home.host(name),
                    gateway,
                    invitation.certificate(),
                    false,
                    null,
                    Policy.DEFAULT,
                    null,
                    Map.of());
            new Host(settings, engines).start(invitation);
        }

        JobHandle job = DemoJob.start(
                home,
                cluster,
                input -> input.withObjectProperty("training").put("rounds", 1).put("epochsPerRound", 1));
        OutOption out = CommandLine.populateCommand(
                new OutOption(), "--out", home.folder("out").toString());
        out.deliver(cluster, new JobFollower(JobHandle.find(cluster, job.id())).follow(), new Output());
        cluster.close();
    }

    private static void askAStandInForKubo() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
        byte[] reply = Json.bytes(Map.of("Hash", Sha256.of(new byte[0]).hex()));
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(reply);
            }
        });
        server.start();
        BlobStore kubo = new KuboStore(
                URI.create("http://127.0.0.1:" + server.getAddress().getPort()));
        var unused = kubo.has(kubo.put(reply));
        server.stop(0);
    }

    /** Records this process, whose Temporal server has this port, as the home's cluster, and goes to it. */
    private static CommandConnection connectWithin(Home home, int port) throws IOException {
        List<ClusterState.Member> members = Stream.of(ClusterState.Role.TEMPORAL, ClusterState.Role.COORDINATOR)
                .map(role -> new ClusterState.Member(role, role.toString(), List.of(), Daemon.current()))
                .toList();
        ClusterState.withoutServers(port, 0, 0, members).write(home);
        return CommandConnection.local(home, ClusterShape.withHosts(0));
    }
}
