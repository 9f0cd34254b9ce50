package dev.assay.workflow.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BooksTest {
    private static final JobKey JOB = new JobKey("job", "run");
    private static final HostName HOST = new HostName("a");

    private final Books books = new Books(Books.Saved.EMPTY, () -> 7);

    @BeforeEach
    void fund() {
        books.issue(new Funding(100, "start"));
        books.open(JOB);
    }

    @Test
    void repeatedRequestCountsOnceAndItsIdCannotBeUsedForAnotherAmount() {
        assertThat(books.issue(new Funding(100, "start"))).isEqualTo(100);
        books.deposit(JOB, new Funding(100, "first"));

        assertThat(books.deposit(JOB, new Funding(100, "first"))).isEqualTo(100);
        assertThatThrownBy(() -> books.deposit(JOB, new Funding(1, "first")))
                .hasMessageContaining("was for 100 credits");
    }

    @Test
    void depositBeyondTheOwnersBalanceSaysWhatToAdd() {
        assertThatThrownBy(() -> books.deposit(JOB, new Funding(130, "first")))
                .hasMessageContaining("'assay credits add 30'");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MIN_VALUE, Funding.MOST_CREDITS, Long.MAX_VALUE})
    void amountOutOfRangeIsRefused(long credits) {
        assertThatThrownBy(() -> books.issue(new Funding(credits, "next"))).isInstanceOf(RefusedException.class);
    }

    @Test
    void settledEscrowTakesNoDepositAndPaysNobodyAgain() {
        books.deposit(JOB, new Funding(60, "first"));
        books.settle(JOB, Map.of(HOST, 25L));
        books.settle(JOB, Map.of(HOST, 25L));

        assertThatThrownBy(() -> books.deposit(JOB, new Funding(1, "late"))).hasMessageContaining("has ended");
        assertThat(books.save().balances()).isEqualTo(Map.of("issued", -100L, "owner", 75L, "host/a", 25L));
    }

    @Test
    void payoutsBeyondTheEscrowChangeNothing() {
        books.deposit(JOB, new Funding(60, "first"));
        Books.Saved before = books.save();

        assertThatThrownBy(() -> books.settle(JOB, Map.of(HOST, 50L, new HostName("b"), 11L)))
                .hasMessageContaining("does not cover");
        assertThat(books.save()).isEqualTo(before);
    }

    @Test
    void receiptHoldsOnlyForWhatWasWithdrawn() {
        books.deposit(JOB, new Funding(60, "first"));
        books.settle(JOB, Map.of(HOST, 25L));
        Receipt receipt = Receipt.sign(
                Identity.generate(), Identity.generate().publicIdentity(), books.withdraw(new Withdrawal(HOST, 1, 20)));
        receipt.verify();

        var more = new Receipt(
                1,
                new Withdrawal(HOST, 1, 25),
                receipt.hostKeys(),
                receipt.entry(),
                receipt.epochMillis(),
                receipt.owner(),
                receipt.signature());
        assertThatThrownBy(more::verify).isInstanceOf(CryptoException.class);
    }

    @Test
    void betterPayNeverComesLaterAndHalfAsMuchAgainComesSooner() {
        for (double price = 0.5; price < 5e8; price *= 1.1) {
            assertThat(Price.priority(price * 1.1)).isLessThanOrEqualTo(Price.priority(price));
            assertThat(Price.priority(price * 1.5))
                    .isLessThan(Price.priority(price))
                    .isPositive();
        }
        assertThat(Price.priority(1e-30)).isLessThan(Price.priority(0));
        assertThat(Price.priority(0)).isLessThanOrEqualTo(60);
    }

    @Test
    void sweepPaysItsJobsAndTakesBackWhatTheyLeaveForAsLongAsItLasts() {
        JobKey sweep = Accounts.ofSweep(new JobKey("sweep", "run"));
        JobKey later = new JobKey("later", "run-2");
        List.of(sweep, later).forEach(books::open);
        books.deposit(sweep, new Funding(60, "all"));
        books.deposit(JOB, new Funding(40, "first", sweep));
        books.deposit(JOB, new Funding(10, "the owner's own"));
        assertThatThrownBy(() -> books.deposit(later, new Funding(21, "first", sweep)))
                .isInstanceOf(RefusedException.class);
        assertThatThrownBy(() -> books.deposit(later, new Funding(1, "first", JOB)))
                .isInstanceOf(RefusedException.class);

        books.settle(JOB, Map.of(HOST, 5L));
        assertThat(books.balance(Accounts.escrow(sweep))).isEqualTo(60);
        assertThat(books.deposit(sweep, new Funding(1, "more"))).isEqualTo(61);
        books.deposit(later, new Funding(30, "first", sweep));
        books.settle(sweep, Map.of());
        books.settle(later, Map.of(HOST, 7L));

        assertThat(books.save().balances())
                .isEqualTo(Map.of(Accounts.ISSUED, -100L, Accounts.OWNER, 88L, Accounts.host(HOST), 12L));
    }
}
