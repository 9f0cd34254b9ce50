package dev.assay.workflow.chain;

import dev.assay.workflow.message.JobKey;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A host's own count of one job: what it has worked, and its best cheque. It keeps that in a file.
 *
 * @param rows of the tasks whose results have left it
 * @param unpaid for each round that the cheque does not cover, those rows up to its end
 * @param lastTask the one that was counted last, which a restart may run again
 * @param closed whether nothing is left to cash or release
 */
public record PayeeBook(
        int version,
        JobKey job,
        ChainTerms terms,
        Address payee,
        long sinceEpochMillis,
        long rows,
        SortedMap<Integer, Long> unpaid,
        String lastTask,
        @Nullable Cheque cheque,
        boolean closed) {
    public static final int VERSION = 1;

    // An honest job does not pay for a task that came late or was lost.
    private static final int SHARE_LET_GO = 10;

    public static PayeeBook open(JobKey job, ChainTerms terms, Address payee, long nowEpochMillis) {
        return new PayeeBook(VERSION, job, terms, payee, nowEpochMillis, 0, new TreeMap<>(), "", null, false);
    }

    /** What its work comes to at the job's price. */
    public long worked() {
        return terms.price().pay(rows);
    }

    public long chequeTotal() {
        return cheque == null ? 0 : cheque.total();
    }

    /** Whether it is owed more, or for longer, than the terms allow. */
    public boolean isBehind() {
        return unpaid.size() > terms.lagRounds() || worked() - covered() > terms.lagCredits();
    }

    /** With one more task. One of an earlier round, as in a review, counts to the latest. */
    public PayeeBook after(String task, int round, long taskRows) {
        if (task.equals(lastTask)) {
            return this;
        }
        SortedMap<Integer, Long> rounds = new TreeMap<>(unpaid);
        rounds.put(rounds.isEmpty() ? round : Math.max(round, rounds.lastKey()), rows + taskRows);
        return new PayeeBook(version, job, terms, payee, sinceEpochMillis, rows + taskRows, rounds, task, cheque, false)
                .withoutPaidRounds();
    }

    /** With a cheque whose signature has been checked, unless it has a better one. */
    public PayeeBook with(Cheque checked) {
        return checked.total() <= chequeTotal()
                ? this
                : new PayeeBook(version, job, terms, payee, sinceEpochMillis, rows, unpaid, lastTask, checked, closed)
                        .withoutPaidRounds();
    }

    public PayeeBook withClosed(boolean now) {
        return new PayeeBook(version, job, terms, payee, sinceEpochMillis, rows, unpaid, lastTask, cheque, now);
    }

    private PayeeBook withoutPaidRounds() {
        SortedMap<Integer, Long> rounds = new TreeMap<>(unpaid);
        rounds.values().removeIf(through -> terms.price().pay(through) <= covered());
        return new PayeeBook(version, job, terms, payee, sinceEpochMillis, rows, rounds, lastTask, cheque, closed);
    }

    private long covered() {
        return chequeTotal() + chequeTotal() / SHARE_LET_GO;
    }
}
