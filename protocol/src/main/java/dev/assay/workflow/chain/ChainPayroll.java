package dev.assay.workflow.chain;

import static java.util.Objects.requireNonNull;

import dev.assay.workflow.message.HostName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** The owner's side of a job's pay on a chain: whom it pays, what it has to reserve, and when a cheque is due. */
public final class ChainPayroll {
    private final ChainTerms terms;
    private final LongSupplier deposited;
    private final SortedMap<HostName, Chequebook.Line> lines;
    private final SortedMap<HostName, Long> handed;
    private final List<Map<HostName, Long>> recent;
    private long serial;

    /**
     * The payroll as it is carried into the next run.
     *
     * @param handed the rows of every task that each host was given, whether or not it earned by it
     * @param recent what the hosts had earned after each round that is still held
     */
    public record Saved(Chequebook book, Map<HostName, Long> handed, List<Map<HostName, Long>> recent) {
        public static Saved start(Chequebook empty) {
            return new Saved(empty, Map.of(), List.of());
        }
    }

    public ChainPayroll(Saved saved, ChainTerms terms, LongSupplier deposited) {
        this.terms = terms;
        this.deposited = deposited;
        this.lines = new TreeMap<>(saved.book.hosts());
        this.handed = new TreeMap<>(saved.handed);
        this.recent = new ArrayList<>(saved.recent);
        this.serial = saved.book.serial();
    }

    public Saved save() {
        return new Saved(book(), new TreeMap<>(handed), List.copyOf(recent));
    }

    public ChainTerms terms() {
        return terms;
    }

    public Chequebook book() {
        return new Chequebook(terms.job(), serial, deposited.getAsLong(), terms.stake(), lines);
    }

    /** Returns false if the host has had another address in this job, or another host this one. Their cheques would mix. */
    public boolean enrol(HostName host, Address address) {
        if (!lines.containsKey(host)
                && lines.values().stream().noneMatch(line -> line.address().equals(address))) {
            put(host, new Chequebook.Line(address, 0, 0, false));
        }
        return lines.containsKey(host) && line(host).address().equals(address);
    }

    /** What a host's reservation has to be before it gets so many more rows. It cannot know which tasks will count. */
    public long needed(HostName host, long rows) {
        return terms.price().cover(handed.getOrDefault(host, 0L) + rows);
    }

    /** The deposit that is lacking for that. */
    public long missing(HostName host, long rows) {
        return Math.max(0, needed(host, rows) - line(host).reserved() - free());
    }

    /** Where a reservation falls short, raises it by up to {@code ahead} more than is needed, to save transactions. */
    public void reserve(HostName host, long rows, long ahead) {
        Chequebook.Line line = line(host);
        if (line.reserved() < needed(host, rows)) {
            long total = Math.min(needed(host, rows) + ahead, line.reserved() + free());
            put(host, new Chequebook.Line(line.address(), total, line.cheque(), line.convicted()));
        }
    }

    public void hand(HostName host, long rows) {
        handed.merge(host, rows, Long::sum);
    }

    /** Takes a host's word that it has worked no more than so many rows. What is reserved for the others then serves again. */
    public void recount(HostName host, long rows) {
        handed.computeIfPresent(host, (name, given) -> Math.min(given, rows));
    }

    /** Whether it was given a round's pay more than it has earned, and a tenth. No other host can be paid with that. */
    public boolean hasWasted(HostName host, long earnedRows) {
        long wasted = handed.getOrDefault(host, 0L) - earnedRows - earnedRows / 10;
        return terms.price().pay(Math.max(0, wasted)) >= terms.lagCredits() / terms.lagRounds();
    }

    /** What is reserved beyond the pay for these rows. It can pay no other host. */
    public long stranded(Map<HostName, Long> rows) {
        return lines.entrySet().stream()
                .mapToLong(host -> Math.max(
                        0, host.getValue().reserved() - terms.price().pay(rows.getOrDefault(host.getKey(), 0L))))
                .sum();
    }

    public void convict(HostName host) {
        Chequebook.Line line = lines.get(host);
        if (line != null) {
            put(host, new Chequebook.Line(line.address(), line.reserved(), line.cheque(), true));
        }
    }

    /** Takes what the hosts have earned after a round, and raises the cheques that are due. */
    public void closeRound(Map<HostName, Long> earned) {
        recent.add(earned);
        Map<HostName, Long> due = recent.size() > ChainTerms.HELD_ROUNDS ? recent.remove(0) : Map.of();
        // A long review is paid out early, or its hosts would refuse the rounds that bring their cheques.
        earned.forEach((host, now) ->
                raise(host, Math.max(Math.min(now, due.getOrDefault(host, 0L)), now - terms.lagCredits() / 2)));
    }

    /** Raises the cheques to all that is earned. */
    public void close(Map<HostName, Long> earned) {
        earned.forEach(this::raise);
    }

    /** What the hosts would get if the job ended now. Nothing takes a cheque back, not even a conviction. */
    public Map<HostName, Long> payable(Map<HostName, Long> earned) {
        Map<HostName, Long> payable = book().cheques();
        earned.forEach((host, credits) -> payable.merge(host, Math.min(credits, needed(host, 0)), Math::max));
        return payable;
    }

    private void raise(HostName host, long credits) {
        Chequebook.Line line = line(host);
        long total = Math.min(credits, needed(host, 0));
        if (total > line.cheque()) {
            put(host, new Chequebook.Line(line.address(), line.reserved(), total, line.convicted()));
        }
    }

    /** What is deposited and not reserved. */
    public long free() {
        return deposited.getAsLong()
                - lines.values().stream().mapToLong(Chequebook.Line::reserved).sum();
    }

    private Chequebook.Line line(HostName host) {
        return requireNonNull(lines.get(host), "no address is known for this host");
    }

    private void put(HostName host, Chequebook.Line line) {
        lines.put(host, line);
        serial++;
    }
}
