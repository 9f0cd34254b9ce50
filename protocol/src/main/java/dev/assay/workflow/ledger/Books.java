package dev.assay.workflow.ledger;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The owner's double-entry books. Every change may come twice and counts once. One that cannot be made throws a
 * {@link RefusedException} and changes nothing; each {@code check} method throws just as its change would.
 */
public final class Books {
    private static final int VERSION = 1;
    private static final int ISSUES_REMEMBERED = 1_000;
    // An escrow remembers every deposit, and the books have to fit in one payload.
    private static final int MOST_DEPOSITS = 200;

    private final LongSupplier clock;
    private final SortedMap<String, Long> balances;
    private final List<Funding> issues;
    private final Map<JobKey, List<Funding>> escrows = new LinkedHashMap<>();
    private final Map<JobKey, Map<HostName, Long>> held = new HashMap<>();
    private final Set<JobKey> onChain = new HashSet<>();
    private final SortedMap<HostName, Withdrawn> withdrawals;
    private final List<Sealed> pages;
    private final List<Entry> recent;
    private long entries;

    /**
     * The books as they are carried from run to run.
     *
     * @param withdrawals each host's latest
     * @param pages the entries before the recent ones, in the store
     */
    public record Saved(
            int version,
            Map<String, Long> balances,
            List<Funding> issues,
            List<Open> escrows,
            Map<HostName, Withdrawn> withdrawals,
            List<Sealed> pages,
            List<Entry> recent,
            long entries) {
        public static final Saved EMPTY =
                new Saved(VERSION, Map.of(), List.of(), List.of(), Map.of(), List.of(), List.of(), 0);

        public long balance(String account) {
            return balances.getOrDefault(account, 0L);
        }
    }

    /**
     * An escrow that has not been settled.
     *
     * @param held what its job last said that each host has earned
     * @param onChain whether its credits are tokens, which come from the chain and go back to it
     */
    public record Open(
            JobKey job,
            List<Funding> deposits,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<HostName, Long> held,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean onChain) {
        public Open {
            held = held == null ? Map.of() : new TreeMap<>(held);
        }
    }

    /** A withdrawal, and the entry that it made. */
    public record Withdrawn(Withdrawal request, long entry, long epochMillis) {}

    public Books(Saved saved, LongSupplier clock) {
        if (saved.version != VERSION) {
            throw new IllegalStateException(
                    "a newer Assay keeps these books, in format " + saved.version + ". Upgrade this coordinator.");
        }
        this.clock = clock;
        this.balances = new TreeMap<>(saved.balances);
        this.issues = new ArrayList<>(saved.issues);
        saved.escrows.forEach(open -> escrows.put(open.job, new ArrayList<>(open.deposits)));
        saved.escrows.forEach(open -> held.put(open.job, open.held));
        saved.escrows.stream().filter(Open::onChain).forEach(open -> onChain.add(open.job));
        this.withdrawals = new TreeMap<>(saved.withdrawals);
        this.pages = new ArrayList<>(saved.pages);
        this.recent = new ArrayList<>(saved.recent);
        this.entries = saved.entries;
    }

    public Saved save() {
        return new Saved(
                VERSION,
                new TreeMap<>(balances),
                List.copyOf(issues),
                escrows.entrySet().stream()
                        .map(open -> new Open(
                                open.getKey(),
                                List.copyOf(open.getValue()),
                                held.getOrDefault(open.getKey(), Map.of()),
                                onChain.contains(open.getKey())))
                        .toList(),
                new TreeMap<>(withdrawals),
                List.copyOf(pages),
                List.copyOf(recent),
                entries);
    }

    public long balance(String account) {
        return balances.getOrDefault(account, 0L);
    }

    public int recentEntries() {
        return recent.size();
    }

    public @Nullable Withdrawn lastWithdrawal(HostName host) {
        return withdrawals.get(host);
    }

    public void checkIssue(Funding funding) {
        funding.requireValid();
        if (!repeats(funding, issues) && funding.credits() - balance(Accounts.ISSUED) > Funding.MOST_CREDITS) {
            throw new RefusedException("the ledger can hold " + Funding.MOST_CREDITS + " credits in all");
        }
    }

    /** Makes credits for the owner, and returns the owner's balance. */
    public long issue(Funding funding) {
        checkIssue(funding);
        if (!repeats(funding, issues)) {
            issues.add(funding);
            issues.subList(0, Math.max(0, issues.size() - ISSUES_REMEMBERED)).clear();
            move(Entry.Kind.ISSUE, Accounts.ISSUED, Accounts.OWNER, funding.credits(), String.valueOf(funding.id()));
        }
        return balance(Accounts.OWNER);
    }

    /** Only an open escrow takes deposits, so none can come after its settlement and be stranded. */
    public void open(JobKey job) {
        escrows.putIfAbsent(job, new ArrayList<>());
    }

    public void openOnChain(JobKey job) {
        open(job);
        onChain.add(job);
    }

    public void checkDeposit(JobKey job, Funding funding) {
        funding.requireValid();
        List<Funding> deposits = escrows.get(job);
        if (deposits == null) {
            throw new RefusedException("the job has ended, and takes no deposit");
        }
        if (repeats(funding, deposits)) {
            return;
        }
        if (deposits.size() == MOST_DEPOSITS) {
            throw new RefusedException("a job takes " + MOST_DEPOSITS + " deposits at most");
        }
        JobKey sweep = funding.sweep();
        if (onChain.contains(job)) {
            if (sweep != null || balance(Accounts.escrow(job)) + funding.credits() > Funding.MOST_CREDITS) {
                throw new RefusedException(
                        "on a chain, only the owner deposits, and at most " + Funding.MOST_CREDITS + " credits");
            }
            return;
        }
        if (sweep != null) {
            if (Accounts.sweepRun(sweep).isEmpty() || balance(Accounts.escrow(sweep)) < funding.credits()) {
                throw new RefusedException("no sweep of that name holds " + funding.credits() + " credits");
            }
            return;
        }
        long lacking = funding.credits() - balance(Accounts.OWNER);
        if (lacking > 0) {
            throw new RefusedException("the owner has " + balance(Accounts.OWNER) + " credits, not " + funding.credits()
                    + ". 'assay credits add " + lacking + "' makes up for it");
        }
    }

    /** Moves the owner's or a sweep's credits into an escrow, and returns all that has been deposited. */
    public long deposit(JobKey job, Funding funding) {
        checkDeposit(job, funding);
        List<Funding> deposits = requireNonNull(escrows.get(job));
        if (!repeats(funding, deposits)) {
            deposits.add(funding);
            String payer = onChain.contains(job) ? Accounts.CHAIN : payer(funding);
            move(Entry.Kind.DEPOSIT, payer, Accounts.escrow(job), funding.credits(), job.id());
        }
        return deposits.stream().mapToLong(Funding::credits).sum();
    }

    /** Notes what the hosts have earned so far. It moves nothing. */
    public void hold(JobKey job, Map<HostName, Long> earned) {
        checkPayouts(job, earned);
        if (escrows.containsKey(job)) {
            held.put(job, earned);
        }
    }

    public void checkPayouts(JobKey job, Map<HostName, Long> payouts) {
        long left = balance(Accounts.escrow(job));
        for (long payout : payouts.values()) {
            if (escrows.containsKey(job) && (payout < 0 || payout > left)) {
                throw new RefusedException("the escrow does not cover these payouts");
            }
            left -= payout;
        }
    }

    /** Pays the hosts, refunds the rest to whoever paid and closes the escrow, all in one step. A closed one stays as it is. */
    public void settle(JobKey job, Map<HostName, Long> payouts) {
        checkPayouts(job, payouts);
        List<Funding> deposits = escrows.remove(job);
        if (deposits == null) {
            return;
        }
        held.remove(job);
        boolean inTokens = onChain.remove(job);
        String escrow = Accounts.escrow(job);
        new TreeMap<>(payouts)
                .forEach((host, credits) -> move(
                        Entry.Kind.PAYOUT,
                        escrow,
                        inTokens ? Accounts.cheques(host) : Accounts.host(host),
                        credits,
                        job.id()));
        for (Funding deposit : deposits) {
            if (deposit.sweep() != null && escrows.containsKey(deposit.sweep())) {
                move(Entry.Kind.REFUND, escrow, payer(deposit), Math.min(deposit.credits(), balance(escrow)), job.id());
            }
        }
        move(Entry.Kind.REFUND, escrow, inTokens ? Accounts.CHAIN : Accounts.OWNER, balance(escrow), job.id());
    }

    private static String payer(Funding deposit) {
        return deposit.sweep() == null ? Accounts.OWNER : Accounts.escrow(deposit.sweep());
    }

    public void checkWithdrawal(Withdrawal request) {
        Withdrawn last = withdrawals.get(request.host());
        if (last != null && last.request.equals(request)) {
            return;
        }
        if (request.sequence() != (last == null ? 1 : last.request.sequence() + 1)) {
            throw new RefusedException("another withdrawal came first. Look at the balance, and try again");
        }
        long balance = balance(Accounts.host(request.host()));
        if (request.credits() < 1 || request.credits() > balance) {
            throw new RefusedException(
                    request.host() + " has " + balance + " credits, and cannot withdraw " + request.credits());
        }
    }

    public Withdrawn withdraw(Withdrawal request) {
        checkWithdrawal(request);
        Withdrawn last = withdrawals.get(request.host());
        if (last != null && last.request.equals(request)) {
            return last;
        }
        move(
                Entry.Kind.WITHDRAWAL,
                Accounts.host(request.host()),
                Accounts.WITHDRAWN,
                request.credits(),
                "receipt " + request.sequence());
        Withdrawn done =
                new Withdrawn(request, entries, recent.get(recent.size() - 1).epochMillis());
        withdrawals.put(request.host(), done);
        return done;
    }

    /** Lets go of the oldest recent entries, which are now in the store. */
    public void paged(int count, Sealed page) {
        recent.subList(0, count).clear();
        pages.add(page);
    }

    private static boolean repeats(Funding funding, List<Funding> earlier) {
        for (Funding known : earlier) {
            if (Objects.equals(known.id(), funding.id())) {
                if (known.credits() != funding.credits()) {
                    throw new RefusedException("the request '" + funding.id() + "' was for " + known.credits()
                            + " credits. Give this one another id");
                }
                return true;
            }
        }
        return false;
    }

    private void move(Entry.Kind kind, String from, String to, long credits, String memo) {
        if (credits > 0) {
            balances.merge(from, -credits, Long::sum);
            balances.merge(to, credits, Long::sum);
            balances.remove(from, 0L);
            recent.add(new Entry(++entries, clock.getAsLong(), kind, from, to, credits, memo));
        }
    }
}
