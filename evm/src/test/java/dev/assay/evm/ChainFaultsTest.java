package dev.assay.evm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.assay.evm.testing.RpcProxy;
import dev.assay.evm.testing.TestChain;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A job's whole life on the chain, under each fault. However it goes, every balance has to end as it would have. */
@Timeout(120)
class ChainFaultsTest {
    @TempDir
    Path folder;

    private TestChain test;
    private RpcProxy proxy;
    private ChainSettings ownersSettings;
    private PayeeAccount honest;
    private PayeeAccount cheat;
    private Chequebook book;
    private final ExecutorService background = Executors.newCachedThreadPool();

    @BeforeEach
    void start() throws IOException {
        test = new TestChain(folder, 6);
        proxy = new RpcProxy(test.url);
        ownersSettings = test.account("owner");
        honest = test.payee("honest");
        cheat = test.payee("cheat");
        ChainJob job = OwnerAccount.open(ownersSettings).job(new JobKey("job", "run"));
        cheat.stake(job.owner(), 70);
        book = new Chequebook(
                job,
                1,
                1_000,
                70,
                Map.of(
                        new HostName("honest"), new Chequebook.Line(honest.address(), 300, 250, false),
                        new HostName("cheat"), new Chequebook.Line(cheat.address(), 100, 0, true)));
    }

    @AfterEach
    void stop() {
        background.shutdownNow();
        if (proxy != null) {
            proxy.close();
            test.close();
        }
    }

    @Test
    void ownerThatDiesBeforeAndAfterEachTransactionPaysOnce() throws Exception {
        Multiset<String> sent = ConcurrentHashMultiset.create();
        AtomicReference<Thread> running = new AtomicReference<>();
        proxy.handler = (call, forward) -> {
            if (!RpcProxy.sends(call)) {
                return forward.call();
            }
            if (sent.add(RpcProxy.data(call).substring(0, 8), 1) > 0) {
                forward.call();
            }
            running.get().interrupt();
            return null;
        };

        AtomicBoolean done = new AtomicBoolean();
        while (!done.get()) {
            running.set(new Thread(() -> done.set(catchThrowable(() -> owner(1).end(book)) == null)));
            running.get().start();
            running.get().join();
        }

        // An approval, the deposit, the slash, the reservations and the end.
        assertThat(sent.entrySet()).hasSize(5).allMatch(call -> call.getCount() == 2);
        assertSettled();
    }

    @Test
    void lostRepliesAndLimitsOnRatesChangeNothing() {
        AtomicInteger calls = new AtomicInteger();
        proxy.handler = (call, forward) -> switch (calls.incrementAndGet() % 17) {
            case 3 -> new RpcProxy.Reply(429, "Slow down");
            case 9 -> RpcProxy.Reply.error(-32005);
            case 14 -> new RpcProxy.Reply(502, "<html>Bad gateway</html>");
            default -> {
                RpcProxy.Reply reply = forward.call();
                if (RpcProxy.sends(call) && !reply.body().contains("error")) {
                    yield null;
                }
                yield reply;
            }
        };

        owner(1).end(book);

        assertSettled();
    }

    @Test
    void outageFailsAsPassingWithoutTheUrlAndLosesNothing() {
        AtomicBoolean down = new AtomicBoolean();
        AtomicInteger sent = new AtomicInteger();
        proxy.handler = (call, forward) -> {
            RpcProxy.Reply reply = down.get() ? null : forward.call();
            down.compareAndSet(false, RpcProxy.sends(call) && sent.incrementAndGet() == 2);
            return reply;
        };
        OwnerAccount owner = owner(1);

        assertThatThrownBy(() -> owner.end(book))
                .isInstanceOfSatisfying(
                        ChainException.class, e -> assertThat(e.isPassing()).isTrue())
                .hasNoCause()
                .hasMessageNotContainingAny("127.0.0.1", "providers-key");
        down.set(false);
        owner.end(book);

        assertSettled();
    }

    @Test
    void stuckTransactionIsReplacedAlsoByAnotherProcess() throws Exception {
        test.call("evm_setAutomine", false);
        Future<?> first = background.submit(() -> owner(1).end(book));
        await().atMost(Duration.ofMinutes(1)).until(() -> pendingPrice().signum() > 0);
        BigInteger offered = pendingPrice();
        await().atMost(Duration.ofMinutes(1)).until(() -> pendingPrice().compareTo(offered) > 0);
        first.cancel(true);
        BigInteger left = pendingPrice();

        Future<?> second = background.submit(() -> owner(1).end(book));
        await().atMost(Duration.ofMinutes(1)).until(() -> pendingPrice().compareTo(left) > 0);
        assertThat(Rpc.quantity(test.call("txpool_status").path("pending"))).isOne();
        mineUntil(second);

        assertSettled();
    }

    @Test
    void twoCoordinatorsWithOneKeyBothFinishTheirJobs() throws Exception {
        ChainJob other = owner(1).job(new JobKey("other", "run"));
        test.call("evm_setAutomine", false);

        mineUntil(
                background.submit(() -> owner(2).end(book)),
                background.submit(() -> owner(2).end(book)),
                background.submit(() -> owner(2).end(new Chequebook(other, 1, 555, 0, Map.of()))));

        assertThat(test.escrow
                        .job(other.owner(), other.key(), test.chain.head())
                        .deposited())
                .isEqualTo(555);
        assertSettled();
    }

    @Test
    void reorganisationBeforeTheConfirmationsIsWaitedOut() throws Exception {
        AtomicBoolean reorganised = reorganiseOnceEnded(6);
        Future<?> ending = background.submit(() -> owner(20).end(book));
        await().atMost(Duration.ofMinutes(1)).until(() -> ending.isDone() || (reorganised.get() && hasEnded()));
        assertThat(ending).isNotDone();
        test.call("anvil_mine", 20);
        ending.get();

        assertSettled();
    }

    @Test
    void reorganisationToAShorterChainFailsAsPassingAndLosesNothing() {
        reorganiseOnceEnded(1);

        assertThatThrownBy(() -> owner(20).end(book))
                .isInstanceOfSatisfying(
                        ChainException.class, e -> assertThat(e.isPassing()).isTrue());
        assertThat(hasEnded()).isFalse();
        owner(1).end(book);

        assertSettled();
    }

    @Test
    void deeperReorganisationIsMadeUpForByTheNextCall() {
        JsonNode before = test.call("evm_snapshot");
        assertThat(owner(1).secure(book)).isTrue();
        test.call("evm_revert", before);

        owner(1).end(book);

        assertSettled();
    }

    @Test
    void endpointThatLimitsRangesGivesEveryEvent() {
        owner(1).secure(new Chequebook(book.job(), 0, 400, 0, Map.of()));
        test.call("anvil_mine", 30);
        owner(1).end(book);
        proxy.handler = (call, forward) -> call.path("method").asText().equals("eth_getLogs")
                        && Long.decode(call.at("/params/0/toBlock").asText())
                                        - Long.decode(
                                                call.at("/params/0/fromBlock").asText())
                                >= 4
                ? new RpcProxy.Reply(400, RpcProxy.Reply.error(-32600).body())
                : forward.call();

        long head = test.chain.head();
        assertThat(owner(1).escrow().events(book.job().owner(), null, head))
                .hasSize(6)
                .isEqualTo(test.escrow.events(book.job().owner(), null, head));
    }

    @Test
    void ownerWithoutTheTokensOrTheGasIsToldSo() {
        assertThatThrownBy(() -> owner(1).secure(new Chequebook(book.job(), 0, Funding.MOST_CREDITS + 1, 0, Map.of())))
                .hasMessageContaining("has tokens for " + Funding.MOST_CREDITS + " credits");
        test.call("anvil_setBalance", book.job().owner(), "0x1");
        assertThatThrownBy(() -> owner(1).secure(book)).hasMessageContaining("cannot pay the gas");
    }

    /** As a new process has it. */
    private OwnerAccount owner(int confirmations) {
        var settings =
                new ChainSettings(proxy.url(), test.token.address(), ownersSettings.keystore(), null, confirmations);
        Chain chain = new Chain(settings);
        return new OwnerAccount(
                new EscrowContract(chain, test.token.address()),
                new Transactor(chain, AccountKey.load(settings), Duration.ofMillis(500)));
    }

    /** Puts so many empty blocks in place of the job's five, just as the owner learns the number of the last. */
    private AtomicBoolean reorganiseOnceEnded(int blocks) {
        JsonNode before = test.call("evm_snapshot");
        AtomicBoolean done = new AtomicBoolean();
        proxy.handler = (call, forward) -> {
            boolean due = !done.get() && call.path("method").asText().equals("eth_blockNumber") && hasEnded();
            RpcProxy.Reply reply = forward.call();
            if (due) {
                test.call("evm_revert", before);
                test.call("anvil_mine", blocks);
                done.set(true);
            }
            return reply;
        };
        return done;
    }

    private boolean hasEnded() {
        return test.escrow
                .job(book.job().owner(), book.job().key(), test.chain.head())
                .ended();
    }

    private BigInteger pendingPrice() {
        return test.call("txpool_content").findValues("gasPrice").stream()
                .map(Rpc::quantity)
                .reduce(BigInteger.ZERO, BigInteger::max);
    }

    private void mineUntil(Future<?>... calls) throws Exception {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(150))
                .until(() -> {
                    test.call("evm_mine");
                    return Stream.of(calls).allMatch(Future::isDone);
                });
        for (Future<?> call : calls) {
            call.get();
        }
        test.call("evm_setAutomine", true);
    }

    private void assertSettled() {
        assertThat(test.gain(book.job().owner())).isEqualTo(-400);
        honest.cash(
                book.job(),
                OwnerAccount.open(ownersSettings).sign(book).cheques().get(new HostName("honest")));
        honest.release(book.job());
        cheat.release(book.job());

        assertThat(test.gain(honest.address())).isEqualTo(250);
        assertThat(test.gain(cheat.address())).isEqualTo(-70);
        assertThat(test.units(TestChain.BURNED)).isEqualTo(70);
        assertThat(test.gain(book.job().owner())).isEqualTo(-250);
        assertThat(test.units(test.escrow.address())).isZero();
    }
}
