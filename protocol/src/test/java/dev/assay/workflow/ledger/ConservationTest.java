package dev.assay.workflow.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.crypto.Sha256;
import dev.assay.crypto.WrappedKey;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random lives of several jobs, through the real books and payroll, beside a count that the test keeps itself. */
class ConservationTest {
    private static final List<HostName> HOSTS =
            Stream.of("a", "b", "c", "d").map(HostName::new).toList();
    // Seven credits for every three thousand rows, so that nearly every sum has to be rounded.
    private static final Price PRICE = new Price(7_000, 333_333);

    private static final Sealed PAGE =
            new Sealed(new BlobRef("a".repeat(64), 1, Sha256.of(new byte[0])), new WrappedKey("0".repeat(160)));

    private Random random;
    private Books books;
    private final List<Job> jobs = new ArrayList<>();
    private final List<Runnable> messages = new ArrayList<>();
    private final List<Entry> paged = new ArrayList<>();
    private final Map<String, Integer> happened = new TreeMap<>();

    private record Task(HostName host, long rows, Payroll.Wage wage) {}

    private final class Job {
        final JobKey key = new JobKey("job", "run-" + jobs.size());
        final List<Task> open = new ArrayList<>();
        final List<Task> accepted = new ArrayList<>();
        final Map<HostName, Long> rows = new TreeMap<>();
        final Set<HostName> convicted = new HashSet<>();
        long deposited;
        Payroll payroll = new Payroll(
                Payroll.Saved.EMPTY,
                PRICE,
                () -> deposited,
                covered -> assertThat(covered.get()).isTrue());
        Settlement settlement;
    }

    @Test
    void depositsEqualPayoutsPlusRefundsPlusEscrowAndNoBalanceIsNegative() {
        for (int seed = 0; seed < 60; seed++) {
            random = new Random(seed);
            books = new Books(Books.Saved.EMPTY, () -> 0);
            Stream.of(jobs, messages, paged).forEach(List::clear);
            for (int step = 0; step < 400; step++) {
                step();
                check();
            }
        }
        assertThat(happened)
                .hasSize(11)
                .allSatisfy((event, count) -> assertThat(count).as(event).isGreaterThan(50));
    }

    private void step() {
        List<Job> running = jobs.stream().filter(job -> job.settlement == null).toList();
        if (running.size() < 2) {
            Job job = new Job();
            jobs.add(job);
            books.open(job.key);
            return;
        }
        Job job = any(running);
        Funding funding = new Funding(1 + random.nextInt(40), "request " + messages.size());
        switch (random.nextInt(20)) {
            case 0, 1 -> send(() -> books.issue(funding));
            case 2, 3 -> send(() -> job.deposited = Math.max(job.deposited, books.deposit(job.key, funding)));
            case 4, 5, 6, 7, 8 -> hire(job);
            case 9, 10, 11, 12 -> finishTask(job);
            case 13 -> closeRound(job);
            case 14 -> convict(job);
            case 15 -> end(job);
            case 16 -> withdraw();
            case 17 -> continueAsNew();
            default -> repeat();
        }
    }

    private void hire(Job job) {
        long rows = 1L + random.nextInt(3_000);
        HostName host = any(HOSTS);
        if (job.payroll.missingFor(rows) > 0) {
            note("pause");
        } else {
            job.open.add(new Task(host, rows, job.payroll.promise(host, rows, random.nextBoolean())));
        }
    }

    private void finishTask(Job job) {
        if (random.nextInt(6) == 0 && !job.accepted.isEmpty()) {
            job.accepted.remove(0).wage.settle(false);
            note("accepted, then set aside");
        } else if (!job.open.isEmpty()) {
            Task task = job.open.remove(random.nextInt(job.open.size()));
            boolean inTime = random.nextInt(4) > 0;
            task.wage.settle(inTime);
            if (inTime) {
                job.accepted.add(task);
            }
            note(inTime ? "accepted" : "timeout");
        }
    }

    /** A round that is rolled back or given up closes like any other, and its accepted work stays paid. */
    private void closeRound(Job job) {
        job.payroll.closeRound();
        job.accepted.forEach(task -> job.rows.merge(task.host, task.rows, Long::sum));
        note(job.open.isEmpty() ? "round" : "round given up for a rollback");
        job.accepted.clear();
        job.open.clear();
        job.payroll = new Payroll(
                Json.parse(Json.bytes(job.payroll.save()), Payroll.Saved.class),
                PRICE,
                () -> job.deposited,
                covered -> assertThat(covered.get()).isTrue());
    }

    private void convict(Job job) {
        HostName host = any(HOSTS);
        job.payroll.convict(host);
        job.convicted.add(host);
        note("conviction");
    }

    private void end(Job job) {
        job.accepted.forEach(task -> job.rows.merge(task.host, task.rows, Long::sum));
        job.rows.keySet().removeAll(job.convicted);
        job.rows.replaceAll((host, rows) -> rows * 7_000 * 333_333 / 1_000_000_000_000L);
        job.rows.values().removeIf(credits -> credits == 0);
        job.settlement = Settlement.of(job.deposited, job.payroll.earned());
        assertThat(job.settlement.paid()).isEqualTo(job.rows);
        books.settle(job.key, job.settlement.paid());
        messages.add(() -> books.settle(job.key, job.settlement.paid()));
        note(job.rows.isEmpty() ? "stop with nothing owed" : "stop with payouts");
    }

    private void withdraw() {
        HostName host = any(HOSTS);
        Books.Withdrawn last = books.lastWithdrawal(host);
        Withdrawal request =
                new Withdrawal(host, last == null ? 1 : last.request().sequence() + 1, random.nextInt(6) - 1);
        if (send(() -> books.withdraw(request))) {
            note("withdrawal");
        }
    }

    private void continueAsNew() {
        paged.addAll(books.save().recent());
        books.paged(books.recentEntries(), PAGE);
        books = new Books(Json.parse(Json.bytes(books.save()), Books.Saved.class), () -> 0);
    }

    private void repeat() {
        if (!messages.isEmpty()) {
            Map<String, Long> before = books.save().balances();
            deliver(any(messages));
            assertThat(books.save().balances()).isEqualTo(before);
            note("repeated message");
        }
    }

    private boolean send(Runnable message) {
        boolean taken = deliver(message);
        if (taken) {
            messages.add(message);
        }
        return taken;
    }

    private static boolean deliver(Runnable message) {
        try {
            message.run();
            return true;
        } catch (RefusedException refusal) {
            return false;
        }
    }

    private void check() {
        Books.Saved saved = books.save();
        Map<Entry.Kind, Long> moved = new EnumMap<>(Entry.Kind.class);
        Map<String, Long> balances = new TreeMap<>();
        Stream.concat(paged.stream(), saved.recent().stream()).forEach(entry -> {
            moved.merge(entry.kind(), entry.credits(), Long::sum);
            balances.merge(entry.from(), -entry.credits(), Long::sum);
            balances.merge(entry.to(), entry.credits(), Long::sum);
        });
        balances.values().removeIf(balance -> balance == 0);
        long escrow = jobs.stream()
                .mapToLong(job -> saved.balance(Accounts.escrow(job.key)))
                .sum();
        List<Settlement> settled = jobs.stream()
                .map(job -> job.settlement)
                .filter(Objects::nonNull)
                .toList();

        assertThat(saved.balances()).isEqualTo(balances);
        balances.remove(Accounts.ISSUED);
        assertThat(balances.values()).allMatch(balance -> balance > 0);
        assertThat(moved.getOrDefault(Entry.Kind.DEPOSIT, 0L))
                .isEqualTo(jobs.stream().mapToLong(job -> job.deposited).sum())
                .isEqualTo(
                        moved.getOrDefault(Entry.Kind.PAYOUT, 0L) + moved.getOrDefault(Entry.Kind.REFUND, 0L) + escrow);
        assertThat(moved.getOrDefault(Entry.Kind.REFUND, 0L))
                .isEqualTo(settled.stream().mapToLong(Settlement::refunded).sum());
    }

    private void note(String event) {
        happened.merge(event, 1, Integer::sum);
    }

    private <T> T any(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
