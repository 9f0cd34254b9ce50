package dev.assay.evm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.Sha256;
import dev.assay.evm.EscrowContract.JobEvent;
import dev.assay.evm.EscrowContract.Kind;
import dev.assay.evm.testing.TestChain;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.Cheque;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.web3j.crypto.Sign;

/** The contract itself, called as a party that keeps to no rule would. */
class EscrowContractTest {
    private static final Duration PAST_THE_LOCK = ChainTerms.LOCK.plusMinutes(5);
    private static final HostName A = new HostName("a");
    private static final HostName B = new HostName("b");

    @TempDir
    static Path folder;

    private static TestChain test;

    private OwnerAccount owner;
    private PayeeAccount a;
    private PayeeAccount b;
    private ChainJob job;

    @BeforeAll
    static void start() throws IOException {
        test = new TestChain(folder, 18);
    }

    @AfterAll
    static void stop() {
        if (test != null) {
            test.close();
        }
    }

    @BeforeEach
    void haveNewAccounts() throws IOException {
        String name = UUID.randomUUID().toString();
        owner = test.owner("owner" + name);
        a = test.payee("a" + name);
        b = test.payee("b" + name);
        job = owner.job(new JobKey("job", name));
    }

    @Test
    void ownerThatTriesToDrainTheEscrowLeavesEveryChequeGood() {
        reserve(1_000, 300, 200);
        Cheque cheque = cheque(a, 250);

        // It tries a smaller reservation, one for itself, an earlier lock and a release, and then ends the job.
        send(owner.transactor(), test.escrow.reserve(job.key(), Map.of(a.address(), 1L), 0));
        assertRefused(
                owner.transactor(), test.escrow.reserve(job.key(), Map.of(owner.address(), 501L), 0), "do not cover");
        assertRefused(owner.transactor(), release(a), "still locked");
        send(owner.transactor(), test.escrow.call("slash", job.key(), a.address(), 300L));
        send(owner.transactor(), test.escrow.call("end", job.key()));
        assertRefused(owner.transactor(), release(a), "still locked");
        assertThat(owner.reclaim()).isZero();
        assertThat(test.gain(owner.address())).isEqualTo(test.unitsOf(-500));

        a.cash(job, cheque);
        assertThat(test.gain(a.address())).isEqualTo(test.unitsOf(250));

        test.pass(PAST_THE_LOCK);
        assertThat(owner.reclaim()).isEqualTo(250);
        assertThat(test.gain(owner.address())).isEqualTo(test.unitsOf(-250));
        assertThat(owner.openEscrows(test.chain.head())).isEmpty();
    }

    @Test
    void chequeCountsOnceForItsPayeeInItsJobAndOnlyAsFarAsTheReservation() {
        reserve(1_000, 300, 200);
        Cheque first = cheque(a, 100);

        assertRefused(b.transactor(), test.escrow.cash(job, first), "not the owner's");
        send(a.transactor(), test.escrow.cash(job, first));
        assertRefused(a.transactor(), test.escrow.cash(job, first), "nothing is left");
        assertRefused(a.transactor(), test.escrow.cash(job, cheque(a, 99)), "nothing is left");
        assertRefused(a.transactor(), test.escrow.cash(job, new Cheque(200, first.signature())), "not the owner's");
        for (ChainJob other : List.of(
                owner.job(new JobKey("job", "another")),
                new ChainJob(1, job.escrow(), job.token(), job.owner(), job.key()),
                new ChainJob(job.chainId(), job.token(), job.token(), job.owner(), job.key()))) {
            Cheque elsewhere = ChainSignatures.cheque(owner.transactor().key(), other, a.address(), 200);
            assertThat(ChainSignatures.isGood(elsewhere, job, a.address())).isFalse();
            assertRefused(a.transactor(), test.escrow.cash(job, elsewhere), "not the owner's");
        }
        a.cash(job, cheque(a, 900));

        assertThat(test.gain(a.address())).isEqualTo(test.unitsOf(300));
        assertThat(test.gain(b.address())).isZero();
    }

    @Test
    void hostTakesNoSignatureThatTheContractWouldRefuse() {
        reserve(1_000, 300, 200);
        Cheque good = cheque(a, 100);
        String r = good.signature().substring(0, 66);
        BigInteger s = new BigInteger(good.signature().substring(66, 130), 16);
        int v = Integer.parseInt(good.signature().substring(130), 16);

        assertThat(ChainSignatures.isGood(good, job, a.address())).isTrue();
        for (String signature : List.of(
                r + "%064x%02x".formatted(Sign.CURVE_PARAMS.getN().subtract(s), 55 - v),
                r + "%064x%02x".formatted(s, v + 4),
                "0x" + "00".repeat(64) + "1b")) {
            Cheque twisted = new Cheque(100, signature);
            assertThat(ChainSignatures.isGood(twisted, job, a.address())).isFalse();
            assertRefused(a.transactor(), test.escrow.cash(job, twisted), "refuses 'cash'");
        }
    }

    @Test
    void stakeLeavesOnlyAfterNoticeAndOnceNoJobHoldsIt() {
        a.stake(owner.address(), 70);
        ContractCall withdraw = test.escrow.call("withdraw", owner.address());
        assertRefused(a.transactor(), withdraw, "still locked");
        reserve(1_000, 300, 200);

        assertThat(a.unstake(owner.address()).leavesAt()).isPositive();
        assertRefused(a.transactor(), withdraw, "still locked");
        test.pass(Duration.ofHours(25));
        assertRefused(a.transactor(), withdraw, "a job holds the stake");
        assertRefused(a.transactor(), release(a), "still locked");
        assertThat(a.unstake(owner.address()).amount()).isEqualTo(70);

        // The owner is never heard of again.
        test.pass(PAST_THE_LOCK);
        assertRefused(b.transactor(), release(a), "still locked");
        a.release(job);
        assertThat(a.unstake(owner.address()).amount()).isZero();
        assertThat(test.gain(a.address())).isZero();
    }

    @Test
    void slashBurnsOnceAndOnlyWhatWasStakedWithThatOwner() {
        a.stake(owner.address(), 70);
        a.stake(b.address(), 30);
        BigInteger burned = test.units(TestChain.BURNED);
        ContractCall slash = test.escrow.call("slash", job.key(), a.address(), 1_000L);

        send(owner.transactor(), slash);
        a.stake(owner.address(), 50);
        send(owner.transactor(), slash);

        assertThat(test.units(TestChain.BURNED).subtract(burned)).isEqualTo(test.unitsOf(70));
        assertThat(test.gain(owner.address())).isZero();
        assertThat(test.escrow
                        .stake(a.address(), owner.address(), test.chain.head())
                        .amount())
                .isEqualTo(50);
        assertThat(test.escrow
                        .stake(a.address(), b.address(), test.chain.head())
                        .amount())
                .isEqualTo(30);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void whatCameInIsHeldPaidRefundedOrBurned(int seed) {
        Random random = new Random(seed);
        List<Transactor> parties = List.of(owner.transactor(), a.transactor(), b.transactor());
        List<Address> addresses =
                parties.stream().map(party -> party.key().address()).toList();
        List<Sha256> keys = Stream.of("1", "2", "3")
                .map(run -> ChainJob.keyOf(new JobKey("job", run)))
                .toList();
        parties.forEach(party -> send(
                party,
                ContractCall.of(test.token.address(), "approve", test.escrow.address(), test.unitsOf(1_000_000))));
        // They are called without their keys, since signing would take most of the time.
        addresses.forEach(address -> test.call("anvil_impersonateAccount", address));
        BigInteger heldBefore = test.units(test.escrow.address());
        BigInteger burnedBefore = test.units(TestChain.BURNED);
        Set<String> succeeded = new TreeSet<>();

        for (int step = 0; step < 300; step++) {
            int employer = random.nextInt(2);
            Address of = addresses.get(employer);
            Address payee = addresses.get(random.nextInt(3));
            Sha256 key = keys.get(random.nextInt(3));
            long amount = random.nextInt(10 + step);
            long until = test.chain.time(test.chain.head()) + 3_600L * random.nextInt(30);
            var named = new ChainJob(test.chain.id(), test.escrow.address(), test.token.address(), of, key);
            int kind = random.nextInt(40);
            ContractCall call =
                    switch (kind / 4) {
                        case 0, 1 -> test.escrow.call("fund", key, 3 * amount, until);
                        case 2, 3 -> test.escrow.reserve(key, Map.of(payee, amount), until);
                        case 4 ->
                            kind < 18 && step > 150
                                    ? test.escrow.call("end", key)
                                    : test.escrow.call("slash", key, payee, amount);
                        case 5, 6 ->
                            test.escrow.cash(
                                    named,
                                    ChainSignatures.cheque(parties.get(employer).key(), named, payee, 1 + amount));
                        case 7 -> test.escrow.call("release", of, key, payee);
                        case 8 -> kind % 2 == 0 ? test.escrow.call("stake", of, amount) : test.escrow.call("leave", of);
                        default -> test.escrow.call("withdraw", of);
                    };
            Address sender = random.nextInt(8) == 0 ? addresses.get(random.nextInt(3)) : kind < 20 ? of : payee;
            if (trySend(sender, call)) {
                succeeded.add(call.name());
            }
            if (random.nextInt(8) == 0) {
                test.pass(Duration.ofHours(10));
            }
            if (step % 30 == 29) {
                BigInteger held = test.units(test.escrow.address()).subtract(heldBefore);
                BigInteger burned = test.units(TestChain.BURNED).subtract(burnedBefore);
                assertThat(held).as("step " + step).isEqualTo(test.unitsOf(heldByTheBooks(addresses, keys)));
                assertThat(addresses.stream().map(test::gain).reduce(held.add(burned), BigInteger::add))
                        .isZero();
            }
        }
        assertThat(succeeded)
                .contains("fund", "reserve", "slash", "cash", "release", "stake", "leave", "withdraw", "end");
    }

    /** What the contract's own state says that it holds. On the way, checks each job's events against that state. */
    private static long heldByTheBooks(List<Address> addresses, List<Sha256> keys) {
        long head = test.chain.head();
        long all = 0;
        for (Address owner : addresses) {
            List<JobEvent> events = test.escrow.events(owner, null, head);
            Map<Address, Long> open = new HashMap<>();
            for (Sha256 key : keys) {
                EscrowContract.JobFunds funds = test.escrow.job(owner, key, head);
                long held = funds.free();
                long paid = 0;
                for (Address payee : addresses) {
                    EscrowContract.Reservation reservation = test.escrow.reservation(owner, key, payee, head);
                    held += reservation.reserved() - reservation.cashed();
                    paid += reservation.cashed();
                    open.merge(payee, reservation.open() ? 1L : 0L, Long::sum);
                }
                long refunded = events.stream()
                        .filter(event -> event.key().equals(key))
                        .dropWhile(event -> event.kind() != Kind.ENDED)
                        .filter(event -> event.kind() == Kind.ENDED || event.kind() == Kind.RELEASED)
                        .mapToLong(JobEvent::credits)
                        .sum();
                assertThat(held + paid + refunded).isEqualTo(funds.deposited());
                all += held;
            }
            for (Address payee : addresses) {
                EscrowContract.Stake stake = test.escrow.stake(payee, owner, head);
                assertThat(stake.openReservations()).isEqualTo(open.get(payee));
                all += stake.amount();
            }
        }
        return all;
    }

    @Test
    void manualGivesTheGasOfEachCall() throws IOException {
        Map<String, Long> gas = new TreeMap<>();
        BiConsumer<Transactor, ContractCall> measure = (party, call) -> gas.putIfAbsent(call.name(), send(party, call));
        long until = test.chain.now() + 3_600;
        for (Transactor party : List.of(owner.transactor(), a.transactor())) {
            measure.accept(
                    party,
                    ContractCall.of(test.token.address(), "approve", test.escrow.address(), test.unitsOf(5_000)));
        }
        // Whether an account had tokens before changes what a transfer to it costs.
        b.stake(owner.address(), 10);
        send(owner.transactor(), test.escrow.call("slash", job.key(), b.address(), 1L));
        measure.accept(a.transactor(), test.escrow.call("stake", owner.address(), 100L));
        measure.accept(owner.transactor(), test.escrow.call("fund", job.key(), 1_000L, until));
        measure.accept(owner.transactor(), test.escrow.reserve(job.key(), Map.of(a.address(), 300L), until));
        measure.accept(a.transactor(), test.escrow.cash(job, cheque(a, 200)));
        measure.accept(owner.transactor(), test.escrow.call("slash", job.key(), a.address(), 10L));
        measure.accept(owner.transactor(), test.escrow.call("end", job.key()));
        measure.accept(a.transactor(), release(a));
        measure.accept(a.transactor(), test.escrow.call("leave", owner.address()));
        test.pass(Duration.ofHours(25));
        measure.accept(a.transactor(), test.escrow.call("withdraw", owner.address()));

        Map<String, Long> stated = new TreeMap<>();
        Pattern.compile("(?m)^\\| `(\\w+)` \\|.*\\| (\\d+),000 \\|$")
                .matcher(Files.readString(Path.of("../docs/chain.md")))
                .results()
                .forEach(row -> stated.put(row.group(1), 1_000 * Long.parseLong(row.group(2))));
        assertThat(stated).as(gas.toString()).containsOnlyKeys(gas.keySet());
        gas.forEach(
                (name, used) -> assertThat(stated.get(name)).as(gas.toString()).isCloseTo(used, within(1_000L)));
    }

    @Test
    void contractKeepsItsAddress() {
        // Escrows that are open, and the audit of those that have ended, depend on it.
        assertThat(Deployment.escrow(new Address("0x" + "11".repeat(20)))
                        .address()
                        .hex())
                .isEqualTo("0x120da242eb418d743817647631ef2f418384b65d");
    }

    private void reserve(long deposited, long forA, long forB) {
        Map<HostName, Chequebook.Line> lines = Map.of(
                A,
                new Chequebook.Line(a.address(), forA, 0, false),
                B,
                new Chequebook.Line(b.address(), forB, 0, false));
        assertThat(owner.secure(new Chequebook(job, 1, deposited, 0, lines))).isTrue();
    }

    private Cheque cheque(PayeeAccount payee, long total) {
        return ChainSignatures.cheque(owner.transactor().key(), job, payee.address(), total);
    }

    private ContractCall release(PayeeAccount payee) {
        return test.escrow.call("release", owner.address(), job.key(), payee.address());
    }

    private static void assertRefused(Transactor party, ContractCall call, String reason) {
        assertThatThrownBy(() -> send(party, call))
                .isInstanceOf(ChainException.class)
                .hasMessageContaining(reason);
    }

    /** Sends it once, whatever the chain holds, and returns its gas. */
    private static long send(Transactor party, ContractCall call) {
        long before = test.chain.head();
        party.reach(block -> block > before ? Optional.empty() : Optional.of(call));
        return Rpc.quantity(test.call("eth_getBlockByNumber", "latest", false).path("gasUsed"))
                .longValue();
    }

    private static boolean trySend(Address sender, ContractCall call) {
        JsonNode hash = test.call(
                "eth_sendTransaction",
                Map.of("from", sender, "to", call.to(), "data", call.data(), "gas", Rpc.hex(500_000)));
        JsonNode receipt = await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> test.call("eth_getTransactionReceipt", hash), found -> !found.isNull());
        return receipt.path("status").asText().equals("0x1");
    }
}
