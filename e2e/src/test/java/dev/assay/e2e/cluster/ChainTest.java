package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.activities.host.AvailabilityTasks;
import dev.assay.activities.registry.ChainSettler;
import dev.assay.activities.registry.Chequebooks;
import dev.assay.activities.registry.EndedRequest;
import dev.assay.activities.registry.LedgerClient;
import dev.assay.activities.registry.RequestDirectory;
import dev.assay.audit.Audit;
import dev.assay.audit.AuditResult;
import dev.assay.audit.Bundle;
import dev.assay.audit.ChainCheck;
import dev.assay.audit.RequestAudit;
import dev.assay.audit.RequestAuditResult;
import dev.assay.client.job.Requests;
import dev.assay.compute.model.Engines;
import dev.assay.evm.EscrowContract;
import dev.assay.evm.EvmSettler;
import dev.assay.evm.OwnerAccount;
import dev.assay.evm.PayeeAccount;
import dev.assay.evm.testing.TestChain;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.gateway.wire.Invitation;
import dev.assay.host.Host;
import dev.assay.host.JoinException;
import dev.assay.host.PayeeBooks;
import dev.assay.host.Policy;
import dev.assay.host.TokenPolicy;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.chain.PayeeBook;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Payments;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Jobs that pay in tokens, on a real Anvil. */
class ChainTest extends ProtocolTest {
    private static final long STAKE = 700;
    private static final long PLENTY = 1_000_000;
    private static final String PAY = "'pay': {'creditsPerTflop': 1e9, 'settlement': 'evm', 'stake': " + STAKE + "}";
    private static final HostName A = new HostName("a");

    private TestChain test;
    private OwnerAccount owner;
    private final Map<String, PayeeAccount> payees = new TreeMap<>();

    @AfterEach
    void stopTheChain() {
        if (test != null) {
            test.close();
        }
    }

    @Test
    void estimateCoversAJobWithACheatInAnEighteenDecimalToken() throws Exception {
        startChain(18);
        cluster.honest(staked("a"), staked("b"));
        cluster.drill(staked("cheat"), Drill.LAZY);
        JobEntry job = cluster.start("{'hosts': {'min': 3}, " + PAY + "}");
        cluster.awaitStatus(job, status -> status.state() == JobState.AWAITING_FUNDS);
        JobStatus waiting = cluster.workflow(job).status();
        assertThat(waiting.ledger().missing()).isEqualTo(waiting.estimate().credits());
        // The largest shard has 480 rows, of 5,056 FLOPs each.
        assertThat(waiting.estimate().stake()).isEqualTo(2_428);

        deposit(job, waiting.estimate().credits());

        JobStatus result = cluster.cleanResult(job, "cheat");
        assertThat(result.ledger().paid()).containsOnlyKeys(A, new HostName("b"));
        assertSettled(result.ledger(), "cheat");
        AuditResult audit = Audit.check(cluster.bundle(job), null).afterAsking(test.chain);
        assertThat(audit.chain().events().burned()).isEqualTo(STAKE);
        assertThat(audit.chain().events().refunded()).isEqualTo(result.ledger().refunded());
        assertThat(audit.chain().events().cashed()).isEqualTo(result.outcome().credits());
    }

    @Test
    void convictKeepsOnlyItsChequeThoughTheChainIsReorganised() throws Exception {
        startChain(6);
        Gate second = new Gate(task -> task.work().round() == 2);
        cluster.host(staked("a"), null, second);
        cluster.honest(staked("b"));
        cluster.drill(staked("cheat"), Drill.SLEEPER);
        JsonNode beforeTheJob = test.call("evm_snapshot");
        JobEntry job = cluster.start("{'hosts': {'min': 3}, 'training': {'rounds': 4}, " + PAY + "}");
        deposit(job, PLENTY);
        cluster.awaitStatus(job, status -> status.round() == 1);

        // The deposit and every reservation are undone, long after they were confirmed.
        test.call("evm_revert", beforeTheJob);
        second.open();

        JobStatus result = cluster.cleanResult(job, "cheat");
        assertThat(result.ledger().paid().get(new HostName("cheat")))
                .as("the first of its three honest rounds")
                .isBetween(2_421L, result.ledger().paid().get(A) / 3);
        assertSettled(result.ledger(), "cheat");

        Bundle bundle = cluster.bundle(job);
        ObjectNode diverted = bundle.result().deepCopy();
        diverted.withObject("/ledger/chain/hosts/a")
                .put("address", owner.address().hex());
        assertThatThrownBy(() ->
                        Audit.check(new Bundle(bundle.owner(), bundle.hosts(), diverted, bundle.histories()), null))
                .hasMessageContaining("a has not signed for the address");
        Payments understated = Payments.settled(Settlement.of(PLENTY, Map.of(A, 1L)))
                .on(result.ledger().chain());
        assertThatThrownBy(() -> new ChainCheck(0, null).against(test.chain, understated))
                .hasMessageContaining("a has cashed");
    }

    @Test
    void hostStopsWhenTheChequesDoAndCashesBeforeTheLockEnds() throws Exception {
        startChain(6);
        ChainSettler honest = cluster.chain;
        AtomicInteger signings = new AtomicInteger();
        // After two cheques, this owner signs with another key and goes on as if all were well.
        OwnerAccount stranger = test.owner("stranger");
        cluster.chain = (ChainSettler) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ChainSettler.class}, (self, method, arguments) -> {
                    boolean signs = method.getName().equals("signCheques");
                    if ((signs ? signings.incrementAndGet() : signings.get()) <= 2
                            || !(signs || method.getName().equals("secure"))) {
                        return method.invoke(honest, arguments);
                    }
                    Chequebook book = (Chequebook) arguments[1];
                    owner.secure(book);
                    new Chequebooks(cluster.vault).keep((JobKey) arguments[0], stranger.sign(book));
                    return signs ? stranger.sign(book) : null;
                });
        Host host = cluster.host(staked("a"), Engines.installed(Numerics.DEFAULT));
        JobEntry job = cluster.start(
                "{'shards': 1, 'training': {'rounds': 20, 'stepsPerRound': 10}, 'verify': {'mode': 'none'}, " + PAY
                        + "}");
        deposit(job, PLENTY);

        cluster.awaitStatus(job, status -> TestCluster.notes(status).contains("cheques are too far behind"));

        assertThat(cluster.workflow(job).status().round()).isEqualTo(2 + ChainTerms.LAG_ROUNDS);
        PayeeBook book = new PayeeBooks(cluster.folder.resolve("a")).all().get(0);
        assertThat(book.worked() - book.chequeTotal())
                .isBetween(1L, book.terms().lagCredits());
        // The owner shuts it out. It is started again with a day of the lock left.
        Invitation stale = cluster.invite("a", false);
        cluster.hosts.revoke(A, Instant.now());
        await().atMost(Duration.ofMinutes(1)).until(() -> host.shutOut().isPresent());
        host.close();
        test.pass(ChainTerms.LOCK.minusDays(1));
        assertThatThrownBy(() -> cluster.host(
                        stale, Policy.DEFAULT, null, Engines.installed(Numerics.DEFAULT), (tasks, identity) -> tasks))
                .isInstanceOf(JoinException.class);
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(
                        () -> assertThat(test.gain(payees.get("a").address())).isEqualTo(book.chequeTotal() - STAKE));
        assertThat(book.chequeTotal()).isEqualTo(2 * 160 * 5_056 / 1_000);
    }

    @Test
    void hostWorksOnlyAgainstAReservationThatItsOwnEndpointShows() throws Exception {
        startChain(6);
        try (TestChain other = new TestChain(folder.resolve("other"), 6)) {
            // Its endpoint has the same contract under the same chain id, and none of the owner's transactions.
            PayeeAccount misled = other.payee("a");
            cluster.tokens.put("a", new TokenPolicy(() -> misled, Long.MAX_VALUE, false));
            cluster.honest("a");
            JobEntry job = cluster.start("{'shards': 1, 'pay': {'creditsPerTflop': 1e9, 'settlement': 'evm'}}");
            deposit(job, PLENTY);

            cluster.awaitStatus(job, status -> TestCluster.notes(status).contains("the chain shows it no reservation"));

            assertThat(cluster.workflow(job).status().round()).isZero();
        }
    }

    @Test
    void hostsThatCannotBePaidAreToldWhyAndATerminatedJobPaysTheRest() throws Exception {
        startChain(6);
        PayeeAccount poor = test.payee("poor");
        poor.stake(owner.address(), STAKE - 1);
        cluster.tokens.put("poor", new TokenPolicy(() -> poor, Long.MAX_VALUE, false));
        cluster.tokens.put("wary", new TokenPolicy(() -> poor, 1, false));
        cluster.honest("bare", "poor", "wary");
        Host away = cluster.host(staked("a"), Engines.installed(Numerics.DEFAULT));
        JobEntry job = cluster.start("{'training': {'rounds': 100}, 'shards': 1, " + PAY + "}");
        deposit(job, 10 * PLENTY);
        cluster.awaitStatus(
                job,
                status -> status.round() > 0
                        && Stream.of("no account on a chain", "assay chain stake " + STAKE, "--max-unpaid")
                                .allMatch(TestCluster.notes(status)::contains));

        cluster.client.newUntypedWorkflowStub(job.job().id()).terminate("by the test");
        away.close();

        JobStatus result = cluster.result(job);
        cluster.honest("a");
        assertThat(result.ledger().paid()).containsOnlyKeys(A);
        assertSettled(result.ledger());
    }

    @Test
    void hostThatFailsEveryTaskCannotMakeTheJobRunOutOfItsEstimate() throws Exception {
        startChain(6);
        cluster.honest(staked("b"));
        cluster.host(staked("a"), null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                // Its upload makes it count the task, so its reservation cannot serve again.
                super.train(task);
                throw AvailabilityTasks.routine("no");
            }
        });
        JobEntry job = cluster.start(
                "{'hosts': {'min': 2}, 'shards': 1, 'verify': {'mode': 'none'}, 'training': {'rounds': 8, 'stepsPerRound': 10}, "
                        + PAY + "}");
        cluster.awaitStatus(job, status -> status.state() == JobState.AWAITING_FUNDS);

        deposit(job, cluster.workflow(job).status().estimate().credits());

        JobStatus result = cluster.cleanResult(job);
        assertThat(result.ledger().paid()).containsOnlyKeys(new HostName("b"));
        assertSettled(result.ledger());
    }

    @Test
    void rewardOfARequestGoesTheSameWay() throws Exception {
        startChain(18);
        cluster.honest(staked("a"), staked("b"));
        ObjectNode input = Json.MAPPER
                .createObjectNode()
                .put("reward", 1_001)
                .put("settlement", "evm")
                .put("stake", STAKE);
        input.putObject("hosts").put("min", 2);
        input.set(
                "packed",
                Json.MAPPER.valueToTree(InferenceTest.pack(cluster, cluster.folder.resolve("digits.csv"), false, 600)));

        EndedRequest ended = Requests.awaitEnd(
                new RequestDirectory(cluster.client, cluster.vault),
                Requests.start(cluster.client, "test", input),
                status -> {});

        RequestAuditResult audit =
                RequestAudit.check(Bundle.of(cluster.owner.publicIdentity(), ended.result(), ended.history()), null);
        assertThat(audit.result().ledger().paid()).isEqualTo(Map.of(A, 500L, new HostName("b"), 500L));
        assertSettled(audit.result().ledger());
        assertThat(audit.afterAsking(test.chain).chain().events().cashed()).isEqualTo(1_000);
    }

    @Test
    void coordinatorWithoutAChainRefusesTheJob() throws Exception {
        JobStatus result = cluster.run("{" + PAY + "}");

        assertThat(result.state()).isEqualTo(JobState.FAILED);
        assertThat(result.error()).contains("no chain");
    }

    private void startChain(int decimals) throws IOException {
        test = new TestChain(folder.resolve("chain"), decimals);
        owner = test.owner("owner");
        cluster.chain = new EvmSettler(owner, cluster.client, cluster.vault);
    }

    private String staked(String host) throws IOException {
        PayeeAccount payee = test.payee(host);
        payee.stake(owner.address(), STAKE);
        payees.put(host, payee);
        cluster.tokens.put(host, new TokenPolicy(() -> payee, Long.MAX_VALUE, false));
        return host;
    }

    private void deposit(JobEntry job, long credits) {
        assertThat(cluster.workflow(job).deposit(LongNode.valueOf(credits))).isEqualTo(credits);
    }

    /** Once the hosts have cashed by themselves, to the token's last unit. A stake is in the contract, or burned. */
    private void assertSettled(Payments ledger, String... convicted) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> owner.openEscrows(test.chain.head()).isEmpty());
        payees.forEach((host, payee) -> {
            assertThat(test.gain(payee.address()))
                    .as(host)
                    .isEqualTo(test.unitsOf(ledger.paid().getOrDefault(new HostName(host), 0L) - STAKE));
            assertThat(test.escrow.stake(payee.address(), owner.address(), test.chain.head()))
                    .isEqualTo(new EscrowContract.Stake(List.of(convicted).contains(host) ? 0 : STAKE, 0, 0));
        });
        assertThat(test.units(TestChain.BURNED)).isEqualTo(test.unitsOf(STAKE * convicted.length));
        assertThat(test.gain(owner.address())).isEqualTo(test.unitsOf(ledger.refunded() - ledger.deposited()));
        Books.Saved books = new LedgerClient(cluster.client, cluster.vault).books();
        assertThat(books.escrows()).isEmpty();
        assertThat(books.balance(Accounts.CHAIN)).isEqualTo(ledger.refunded() - ledger.deposited());
    }
}
