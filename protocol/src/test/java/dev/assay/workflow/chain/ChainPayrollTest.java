package dev.assay.workflow.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Price;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChainPayrollTest {
    private static final HostName A = new HostName("a");
    private static final HostName B = new HostName("b");
    private static final JobKey KEY = new JobKey("job", "run");
    private static final ChainJob JOB = new ChainJob(1, address(1), address(2), address(3), ChainJob.keyOf(KEY));

    /** A credit for each row, in rounds of 100. */
    private static final ChainTerms TERMS =
            new ChainTerms(JOB, 0, new Price(1e12, 1), List.of(100), ChainTerms.LAG_ROUNDS, 500);

    private long deposited = 100_000;
    private ChainPayroll pay =
            new ChainPayroll(ChainPayroll.Saved.start(Chequebook.empty(JOB, 0)), TERMS, () -> deposited);

    @BeforeEach
    void enrol() {
        assertThat(pay.enrol(A, address(10))).isTrue();
        assertThat(pay.enrol(B, address(11))).isTrue();
    }

    @Test
    void hostKeepsOneAddressAndSharesItWithNoOther() {
        assertThat(pay.enrol(A, address(10))).isTrue();
        assertThat(pay.enrol(A, address(12))).isFalse();
        assertThat(pay.enrol(new HostName("c"), address(10))).isFalse();
    }

    @Test
    void whatIsReservedForALostTaskPaysNoOtherHost() {
        deposited = 150;
        hand(A, 100, 20);

        assertThat(pay.stranded(Map.of())).isEqualTo(120);
        assertThat(pay.stranded(Map.of(A, 100L))).isEqualTo(20);
        assertThat(pay.missing(B, 100)).isEqualTo(70);
        assertThat(pay.missing(A, 50)).isZero();
    }

    @Test
    void hostThatLosesARoundsPayHasWastedItUnlessItSaysThatItDidNotWork() {
        hand(A, 99, 0);
        assertThat(pay.hasWasted(A, 0)).isFalse();
        hand(A, 1, 0);
        pay.recount(A, 1_000);
        assertThat(pay.hasWasted(A, 0)).isTrue();

        pay.recount(A, 0);

        assertThat(pay.hasWasted(A, 0)).isFalse();
        assertThat(pay.needed(A, 100)).isEqualTo(pay.book().hosts().get(A).reserved());
    }

    @Test
    void chequesLagTwoRoundsAndAConvictionTakesOnlyTheHeldPay() {
        for (long round = 1; round <= 4; round++) {
            hand(A, 100, 0);
            pay.closeRound(Map.of(A, 100 * round));
            // As in a new run.
            pay = new ChainPayroll(
                    Json.parse(Json.bytes(pay.save()), ChainPayroll.Saved.class), TERMS, () -> deposited);
        }
        assertThat(pay.book().cheques()).isEqualTo(Map.of(A, 200L));

        pay.convict(A);
        pay.closeRound(Map.of());
        pay.close(Map.of());

        assertThat(pay.payable(Map.of())).isEqualTo(Map.of(A, 200L));
        assertThat(pay.book().closed(Map.of()).hosts().get(A))
                .isEqualTo(new Chequebook.Line(address(10), 200, 200, true));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void hostOfAnHonestOwnerNeverStopsThoughSomeOfItsTasksAreLost(int seed) {
        Random random = new Random(seed);
        PayeeBook host = PayeeBook.open(KEY, TERMS, address(10), 0);
        long earned = 0;
        for (int round = 1; round <= 500; round++) {
            if (random.nextInt(4) > 0) {
                hand(A, 100, random.nextInt(300));
                host = host.after("task " + round, round, 100);
                assertThat(host.isBehind()).as("round " + round).isFalse();
                assertThat(pay.book().hosts().get(A).reserved()).isGreaterThanOrEqualTo(host.worked());
                earned += round % 20 == 1 ? 0 : 100;
            }
            pay.closeRound(Map.of(A, earned));
            host = host.with(cheque(pay.book().hosts().get(A).cheque()));
        }
    }

    @Test
    void hostStopsAtTheStatedLagInRoundsOrInCredits() {
        PayeeBook byRounds = PayeeBook.open(KEY, TERMS, address(10), 0);
        PayeeBook byCredits = byRounds;
        for (int task = 1; task <= 5; task++) {
            byRounds = byRounds.after("task " + task, task, 10);
            // The owner calls every round the first.
            byCredits = byCredits.after("task " + task, 1, 100);
        }

        assertThat(List.of(byRounds, byCredits, byCredits.after("task 5", 1, 100)))
                .noneMatch(PayeeBook::isBehind);
        assertThat(List.of(byRounds.after("next", 6, 10), byCredits.after("next", 1, 1)))
                .allMatch(PayeeBook::isBehind);
        assertThat(byRounds.with(cheque(10))
                        .with(cheque(5))
                        .after("next", 6, 10)
                        .isBehind())
                .isFalse();
    }

    @Test
    void longReviewIsPaidOutEarly() {
        hand(A, 480, 0);
        pay.closeRound(Map.of(A, 480L));

        assertThat(pay.book().cheques()).isEqualTo(Map.of(A, 230L));
    }

    @Test
    void ledgerBooksTokensApartFromCreditsThatCanBeWithdrawn() {
        Books books = new Books(Books.Saved.EMPTY, () -> 0);
        books.openOnChain(KEY);
        books.deposit(KEY, new Funding(100, "first"));
        books = new Books(Json.parse(Json.bytes(books.save()), Books.Saved.class), () -> 0);
        books.settle(KEY, Map.of(A, 30L));

        assertThat(books.save().balances()).isEqualTo(Map.of(Accounts.CHAIN, -30L, Accounts.cheques(A), 30L));
    }

    private void hand(HostName host, long rows, long ahead) {
        pay.reserve(host, rows, ahead);
        pay.hand(host, rows);
    }

    private static Cheque cheque(long total) {
        return new Cheque(total, "0x" + "00".repeat(65));
    }

    private static Address address(int number) {
        return new Address("0x%040x".formatted(number));
    }
}
