package dev.assay.workflow.pool;

import java.time.Duration;

/**
 * How a host has done in one job. None of it is a conviction: it only makes the job prefer other hosts.
 *
 * @param late how many of its lost tasks ran into their deadline
 * @param restsUntil in epoch milliseconds; until then the host gets work only if no other is held
 * @param shutOutUntil until then it gets none even if it is the only one
 */
public record Conduct(int lost, int lostInARow, int late, long restsUntil, long shutOutUntil) {
    public static final Conduct CLEAN = new Conduct(0, 0, 0, 0, 0);

    private static final int MOST_IN_A_ROW = 6;
    private static final long SHUT_OUT_MILLIS = Duration.ofMinutes(10).toMillis();

    // Resting ten times what it wasted, a host's lost tasks can slow a job down by a tenth at most.
    private static final int REST_FACTOR = 10;

    public Conduct afterLoss(long now, long wastedMillis) {
        long shutOut = lostInARow + 1 >= MOST_IN_A_ROW ? now + SHUT_OUT_MILLIS : 0;
        return new Conduct(lost + 1, lostInARow + 1, late, now + rest(wastedMillis), shutOut);
    }

    public Conduct afterMissedDeadline() {
        return new Conduct(lost, lostInARow, late + 1, restsUntil, shutOutUntil);
    }

    /** After a task that was in time only because its deadline had been lengthened. */
    public Conduct afterDawdling(long now, long tookMillis) {
        return new Conduct(lost, lostInARow, late, now + rest(tookMillis), shutOutUntil);
    }

    public Conduct afterSuccess() {
        return new Conduct(lost, 0, late, restsUntil, 0);
    }

    public boolean isResting(long now) {
        return now < restsUntil;
    }

    public boolean isShutOut(long now) {
        return now < shutOutUntil;
    }

    /** How long it waits before it may try again; shorter than a lease, so that it still holds its slot by then. */
    public Duration pause() {
        return Duration.ofSeconds(lostInARow < 2 ? 0 : 1L << Math.min(lostInARow - 2, 4));
    }

    /** What its deadlines are multiplied by, so that an estimate that was too low cannot starve the job. */
    public int patience() {
        return 1 << Math.min(late, 5);
    }

    private long rest(long wastedMillis) {
        return (Math.max(1_000, wastedMillis) * REST_FACTOR) << Math.min(lost, 6);
    }
}
