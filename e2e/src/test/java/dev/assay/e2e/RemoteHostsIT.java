package dev.assay.e2e;

import static dev.assay.e2e.RealCluster.hash;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.bench.Command;
import dev.assay.bench.Network;
import dev.assay.bench.ScratchHome;
import dev.assay.client.home.Home;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.JobFile;
import dev.assay.e2e.cluster.TestCluster;
import dev.assay.gateway.wire.Addresses;
import dev.assay.temporal.local.KuboNode;
import dev.assay.temporal.local.ProgramCommand;
import dev.assay.temporal.testing.RealPrograms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An owner and two hosts on machines of their own, as far as the network can tell. */
@Timeout(value = 8, unit = TimeUnit.MINUTES)
@Order(Integer.MAX_VALUE)
class RemoteHostsIT {
    private static final List<String> HOSTS = List.of("east", "west");
    private static final String ON_BOTH = RealCluster.JOB + "hosts: {min: 2}\ntimeouts: {heartbeat: 3s, late: 10m}\n";

    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    private final Map<String, Service> running = new HashMap<>();
    private Network network;
    private ScratchHome assay;

    @AfterEach
    void closeAll() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
    }

    @Test
    void hostsJoinAndTrainToTheCleanHashThroughTheGatewayAndPeerToPeer(@TempDir Path folder) throws Exception {
        Path ipfs = RealPrograms.ipfs();
        assumeTrue(Network.isPossible(), "it takes `ip` and the right to make network namespaces");
        network = closing(new Network("east", "west"));
        assay = closing(new RealCluster()).assay;
        String clean;
        try (TestCluster alone = new TestCluster(folder)) {
            alone.honest("alone");
            JobFile file = new JobFile(Files.writeString(folder.resolve("job.yaml"), RealCluster.JOB));
            try (CheckedJob job = new CheckedJob(new Home(folder), file, file.dataPath(), false)) {
                clean = alone.result(alone.start(job.pack(alone.vault)))
                        .weightsSha256()
                        .hex();
            }
        }
        Files.writeString(assay.folder().resolve("job.yaml"), ON_BOTH);
        owner("up", "--hosts", 0, "--gateway", "0.0.0.0:7243", "--swarm", Network.OWNERS_ADDRESS + ":4001", "--json")
                .json();

        for (String host : HOSTS) {
            start(host, "--join", owner("invite", host).out().strip());
        }
        awaitReady();
        assertThat(hash(runWhileWestIsCutOff())).isEqualTo(clean);
        assertThat(owner("logs", "digits-1", "--host", "east").out())
                .contains("east  ", "Training round 1, shard")
                .doesNotContain("west");

        for (Service host : running.values()) {
            host.process().destroy();
            assertThat(host.awaitExit()).as(host.log()).isZero();
        }
        for (String host : HOSTS) {
            startKubo(host, ipfs);
            start(host, "--ipfs", "http://127.0.0.1:5001", "--cache-size", 0);
        }
        awaitReady();
        assertThat(hash(owner("run", "job.yaml", "--json").json())).isEqualTo(clean);
        for (String host : HOSTS) {
            JsonNode exchanged = Command.run(network.on(
                            host,
                            new ProcessBuilder(
                                    ipfs.toString(),
                                    "--api",
                                    "/ip4/127.0.0.1/tcp/5001",
                                    "bitswap",
                                    "stat",
                                    "--encoding",
                                    "json")))
                    .json();
            assertThat(exchanged.path("DataReceived").asLong()).isGreaterThan(100_000);
            assertThat(exchanged.path("DataSent").asLong()).isGreaterThan(50_000);
        }

        owner("revoke", "west", "--json").json();
        assertThat(running.get("west").awaitExit()).isOne();
        assertThat(running.get("west").log()).contains("the owner has revoked west");
        JsonNode hosts = owner("hosts", "--json").json();
        assertThat(hosts.findValuesAsText("standing")).containsExactly("good", "revoked");
        assertThat(hosts.findValuesAsText("state")).containsExactly("idle", "offline");
        assertThat(hosts.get(0).properties())
                .extracting(Map.Entry::getKey)
                .contains("device", "profile", "lastContact");
    }

    private JsonNode runWhileWestIsCutOff() throws Exception {
        Service run =
                closing(Service.start(network.on(Network.OWNER, assay.command("run", "job.yaml")), assay.folder()));
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> running.get("west").log().contains("Training round 1"));
        network.cut("west");
        run.awaitLine("west lost its task");
        network.mend("west");
        assertThat(run.awaitExit()).as(run.log()).isZero();

        JsonNode cutOff = owner("status", "digits-1", "--json").json();
        assertThat(cutOff.path("convictions")).isEmpty();
        // It takes both hosts, so west is back, and with no restart.
        assertThat(hash(owner("run", "job.yaml", "--json").json())).isEqualTo(hash(cutOff));
        return cutOff;
    }

    private Command.Outcome owner(Object... arguments) throws Exception {
        return Command.run(network.on(Network.OWNER, assay.command(arguments)));
    }

    private void start(String host, Object... options) throws IOException {
        ProcessBuilder program = assay.command(
                Stream.concat(Stream.of("host"), Stream.of(options)).toArray());
        program.environment().put("ASSAY_HOME", assay.folder().resolve(host).toString());
        running.put(host, closing(Service.start(network.on(host, program), assay.folder())));
    }

    private void awaitReady() throws IOException {
        for (Service host : running.values()) {
            host.awaitLine("is ready for offers from " + Network.OWNERS_ADDRESS + ":7243");
        }
    }

    /** It listens on loopback alone, as behind a NAT: the owner's node cannot call it. */
    private void startKubo(String host, Path program) throws IOException {
        ProgramCommand launch = KuboNode.prepareForPeers(
                program, assay.folder().resolve(host + "-kubo"), 5001, Addresses.parse("127.0.0.1:4001"));
        ProcessBuilder daemon = new ProcessBuilder(launch.command());
        daemon.environment().putAll(launch.environment());
        closing(Service.start(network.on(host, daemon), assay.folder())).awaitLine("Daemon is ready");
    }

    private <T extends AutoCloseable> T closing(T resource) {
        open.push(resource);
        return resource;
    }
}
