package dev.assay.workflow.ledger;

import dev.assay.workflow.message.HostName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The rows that each of a job's hosts is to be paid for. It never promises more than the deposits cover. */
public final class Payroll {
    private final Price price;
    private final LongSupplier deposited;
    private final Consumer<Supplier<Boolean>> await;
    private final SortedMap<HostName, Long> rows;
    private final SortedSet<HostName> convicted;
    /** Those that are promised or earned in the round under way. */
    private final List<Wage> wages = new ArrayList<>();
    /** The rows of the work that is waiting for a deposit. */
    private final List<Long> waiting = new ArrayList<>();
    /** The rows still to be trained when the round under way began. */
    private long trainingAhead;

    /** The payroll as it is carried into the next run. */
    public record Saved(Map<HostName, Long> rows, List<HostName> convicted) {
        public static final Saved EMPTY = new Saved(Map.of(), List.of());
    }

    /** The pay for one task. It is set aside from the start, and counts only if it is earned. */
    public final class Wage {
        private final HostName host;
        private final long taskRows;
        private boolean training;
        private boolean earned;

        private Wage(HostName host, long taskRows, boolean training) {
            this.training = training;
            this.host = host;
            this.taskRows = taskRows;
        }

        /** Earns it, or for good does not. Until the round is closed, what was earned can still be taken back. */
        public void settle(boolean deserved) {
            earned = deserved;
            if (!deserved) {
                wages.remove(this);
            }
        }

        /** For training that has to be done again. Returns whether the job can pay for both, and else gives this up. */
        public boolean keepIfSpare() {
            training = false;
            boolean spare = canSpare(0);
            if (!spare) {
                settle(false);
            }
            return spare;
        }
    }

    /** {@code await} returns once its condition holds. */
    public Payroll(Saved saved, Price price, LongSupplier deposited, Consumer<Supplier<Boolean>> await) {
        this.await = await;
        this.price = price;
        this.deposited = deposited;
        this.rows = new TreeMap<>(saved.rows());
        this.convicted = new TreeSet<>(saved.convicted());
    }

    public Saved save() {
        return new Saved(earnedRows(), List.copyOf(convicted));
    }

    public Price price() {
        return price;
    }

    /** The credits that are lacking for so many more rows. */
    public long missingFor(long moreRows) {
        return Math.max(0, -leftAfter(moreRows));
    }

    /** The credits that so many more rows would leave; below zero if they are lacking. */
    public long leftAfter(long moreRows) {
        long promised = rows.values().stream().mapToLong(Long::longValue).sum()
                + wages.stream().mapToLong(wage -> wage.taskRows).sum();
        return deposited.getAsLong() - price.cover(promised + moreRows);
    }

    /** The rows that each host has earned by, or is promised pay for. */
    public Map<HostName, Long> promisedRows() {
        Map<HostName, Long> all = new TreeMap<>(rows);
        wages.forEach(wage -> all.merge(wage.host, wage.taskRows, Long::sum));
        return all;
    }

    /** The credits that are lacking for all the work that is waiting; 0 if none is. */
    public long missing() {
        return waiting.isEmpty()
                ? 0
                : missingFor(waiting.stream().mapToLong(Long::longValue).sum());
    }

    /** Waits until the deposits cover so many more rows. */
    public void awaitCover(long moreRows) {
        if (missingFor(moreRows) > 0) {
            waiting.add(moreRows);
            try {
                await.accept(() -> missingFor(moreRows) == 0);
            } finally {
                waiting.remove(Long.valueOf(moreRows));
            }
        }
    }

    /** Says, before a round, how many rows the job has yet to train. */
    public void expect(long trainingRows) {
        trainingAhead = trainingRows;
    }

    /** Whether a replay can be paid without taking from the training that is still to come. */
    public boolean canSpare(long replayRows) {
        long promised = wages.stream()
                .filter(wage -> wage.training)
                .mapToLong(wage -> wage.taskRows)
                .sum();
        return missingFor(replayRows + Math.max(0, trainingAhead - promised)) == 0;
    }

    /** Sets a task's pay aside, once the deposits cover it. */
    public Wage promise(HostName host, long taskRows, boolean training) {
        awaitCover(taskRows);
        Wage wage = new Wage(host, taskRows, training);
        if (!convicted.contains(host)) {
            wages.add(wage);
        }
        return wage;
    }

    /** Makes what was earned final, even if the round is rolled back. What is promised for work under way stays. */
    public void closeRound() {
        rows.putAll(earnedRows());
        wages.removeIf(wage -> wage.earned);
    }

    /** Closes the round, and frees what was only promised. */
    public void closeAll() {
        closeRound();
        wages.clear();
    }

    /** For a conviction in this job: the host loses what it has earned, and earns nothing more. */
    public void convict(HostName host) {
        convicted.add(host);
        forfeit(host);
    }

    /** For a conviction in another job. */
    public void forfeit(HostName host) {
        rows.remove(host);
        wages.removeIf(wage -> wage.host.equals(host));
    }

    /** What each host that has earned a credit is owed. */
    public Map<HostName, Long> earned() {
        Map<HostName, Long> credits = earnedRows();
        credits.replaceAll((host, worked) -> price.pay(worked));
        credits.values().removeIf(owed -> owed == 0);
        return credits;
    }

    /** The rows of all the work that counts. */
    public Map<HostName, Long> earnedRows() {
        Map<HostName, Long> all = new TreeMap<>(rows);
        wages.stream().filter(wage -> wage.earned).forEach(wage -> all.merge(wage.host, wage.taskRows, Long::sum));
        return all;
    }

    /** Takes back all that was promised or earned in the round under way. */
    public void discardRound() {
        wages.clear();
    }
}
