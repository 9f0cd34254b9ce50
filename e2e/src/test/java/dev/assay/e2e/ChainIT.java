package dev.assay.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.assay.audit.BundleFile;
import dev.assay.bench.ScratchHome;
import dev.assay.evm.Chain;
import dev.assay.evm.ChainSettings;
import dev.assay.evm.EscrowContract;
import dev.assay.evm.testing.RpcProxy;
import dev.assay.evm.testing.TestChain;
import dev.assay.temporal.testing.RealPrograms;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.message.Json;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.web3j.crypto.Hash;
import org.web3j.crypto.Wallet;
import org.web3j.crypto.WalletFile;

@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ChainIT {
    private static final int STAKE = 40;
    private static final String JOB = RealCluster.JOB
                    .replace("linear: 64", "linear: 16")
                    .replace("rounds: 3, epochsPerRound: 4", "rounds: 2, epochsPerRound: 2")
            + "hosts: {min: 3}\ntimeouts: {late: 10m}\npay: {creditsPerTflop: 1000000, settlement: evm, stake: "
            + STAKE + "}\n";

    /** Each kill costs ten seconds, so by default there is one after the deposit is sent and one before the end is. */
    private static final boolean EVERY_KILL = Boolean.getBoolean("assay.everyKill");

    private static final String FUND =
            Hash.sha3String("fund(bytes32,uint64,uint64)").substring(2, 10);
    private static final String END = Hash.sha3String("end(bytes32)").substring(2, 10);

    private final AtomicReference<Service> coordinator = new AtomicReference<>();
    private final Multiset<String> seen = ConcurrentHashMultiset.create();
    private final AtomicInteger kills = new AtomicInteger();

    @Test
    void everyTokenIsAccountedForThoughTheCoordinatorIsKilledAroundItsCalls() throws Exception {
        var unusedUnlessMissing = RealPrograms.anvil();
        try (RealCluster cluster = new RealCluster()) {
            ScratchHome assay = cluster.assay;
            JsonNode chain =
                    cluster.up("--hosts", 2, "--drill", "lazy", "--chain").path("chain");
            var settings =
                    ChainSettings.of(Map.of(ChainSettings.RPC, chain.path("rpc").asText()));
            var escrow = new EscrowContract(
                    new Chain(settings), new Address(chain.path("token").asText()));
            assertThat(escrow.address().hex()).isEqualTo(chain.path("escrow").asText());
            ScratchHome.kill(cluster.process("coordinator"));

            JsonNode result;
            try (RpcProxy proxy = new RpcProxy(settings.rpc())) {
                proxy.handler = this::killAround;
                result = runRestartingTheCoordinator(cluster, proxy.url());
            }

            assertThat(kills.get()).isEqualTo(EVERY_KILL ? 2 * seen.elementSet().size() : 2);
            assertThat(result.path("convictions").findValuesAsText("host")).containsExactly("drill-lazy");
            JsonNode ledger = result.path("ledger");
            assertThat(ledger.path("paid").properties())
                    .extracting(Map.Entry::getKey)
                    .containsExactly("host-1", "host-2");
            await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
                long head = escrow.chain().head();
                ToLongFunction<JsonNode> gain = account ->
                        escrow.units(new Address(account.asText()), head).longValueExact() - 1_000_000_000_000_000L;
                ledger.at("/chain/hosts")
                        .forEachEntry((host, line) -> assertThat(gain.applyAsLong(line.path("address")))
                                .isEqualTo(ledger.path("paid").path(host).asLong() - STAKE));
                assertThat(gain.applyAsLong(ledger.at("/chain/job/owner")))
                        .isEqualTo(ledger.path("refunded").asLong() - 5_000);
                assertThat(escrow.units(TestChain.BURNED, head)).isEqualTo(STAKE);
                assertThat(escrow.units(escrow.address(), head)).isEqualTo(2 * STAKE);
            });

            assertThat(assay.run("audit", "out/audit.zip", "--chain", "--json")
                            .json()
                            .at("/chain/events/burned")
                            .asInt())
                    .isEqualTo(STAKE);
            JsonNode host =
                    assay.run("chain", "status", "--host", "host-1", "--json").json();
            assertThat(host.at("/cheques/0/cashed")).isEqualTo(ledger.at("/paid/host-1"));
            assertThat(assay.run("chain", "unstake", "--host", "host-1", "--json")
                            .json()
                            .at("/0/leavesAt")
                            .asText())
                    .isNotEmpty();
            assertNoSecretIsWritten(assay);
        }
    }

    private JsonNode runRestartingTheCoordinator(RealCluster cluster, URI rpc) throws Exception {
        ProcessBuilder serving = cluster.assay.command("coordinator");
        serving.environment().put(ChainSettings.RPC, rpc.toString());
        coordinator.set(Service.start(serving, cluster.assay.folder()));
        FutureTask<JsonNode> job = new FutureTask<>(() -> {
            String id = cluster.detach(JOB);
            // A request that is made again counts once.
            await().atMost(Duration.ofMinutes(3))
                    .until(() -> cluster.assay
                                    .run("credits", "deposit", id, 5_000, "--id", "once")
                                    .status()
                            == 0);
            cluster.awaitStatus(id, status -> status.path("state").asText().equals("COMPLETED"));
            return cluster.assay.run("result", id, "--out", "out", "--json").json();
        });
        new Thread(job).start();
        try {
            while (!job.isDone()) {
                if (coordinator.get().process().waitFor(100, TimeUnit.MILLISECONDS)) {
                    coordinator.set(Service.start(serving, cluster.assay.folder()));
                }
            }
            return job.get();
        } finally {
            coordinator.get().close();
        }
    }

    private RpcProxy.Reply killAround(JsonNode call, Callable<RpcProxy.Reply> forward) throws Exception {
        if (!RpcProxy.sends(call)) {
            return forward.call();
        }
        String data = RpcProxy.data(call);
        // Without the time of the lock, which is another with each try.
        String same = data.startsWith(FUND)
                ? FUND
                : data.substring(0, Math.min(data.length(), 8 + 3 * 64))
                        + data.substring(Math.min(data.length(), 8 + 4 * 64));
        boolean first = seen.add(same, 1) == 0;
        boolean before = first && (EVERY_KILL || data.startsWith(END));
        RpcProxy.Reply reply = before ? null : forward.call();
        if (before || (EVERY_KILL ? seen.count(same) == 2 : first && data.startsWith(FUND))) {
            kills.incrementAndGet();
            coordinator.get().close();
        }
        return reply;
    }

    private static void assertNoSecretIsWritten(ScratchHome assay) throws Exception {
        List<String> secrets = new ArrayList<>(List.of("the-providers-key"));
        for (String account : List.of("owner", "host-host-1")) {
            WalletFile keystore = Json.MAPPER.readValue(
                    assay.home().resolve("chain/" + account + ".json").toFile(), WalletFile.class);
            BigInteger key = Wallet.decrypt("", keystore).getPrivateKey();
            secrets.addAll(List.of(key.toString(16), key.toString()));
        }
        List<String> written = new ArrayList<>();
        try (Stream<Path> files = Files.walk(assay.folder())) {
            for (Path file : files.filter(file -> file.toString().endsWith(".log") || file.endsWith("cluster.json"))
                    .toList()) {
                written.add(new String(Files.readAllBytes(file), ISO_8859_1));
            }
        }
        BundleFile.read(assay.folder().resolve("out/audit.zip"))
                .histories()
                .forEach(history -> written.add(history.toByteString().toString(ISO_8859_1)));
        assertThat(written)
                .anyMatch(text -> text.contains("SignCheques"))
                .noneMatch(text -> secrets.stream().anyMatch(text::contains));
    }
}
