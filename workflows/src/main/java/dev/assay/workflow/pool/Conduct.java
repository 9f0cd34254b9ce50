package dev.assay.workflow.pool;

import java.time.Duration;

/**
 * The tasks that a host has lost in one job. Losing one is no conviction: it only makes the job prefer other hosts.
 *
 * @param restsUntil in epoch milliseconds; until then the host gets work only if no other is held
 * @param shutOutUntil until then it gets none even if it is the only one
 */
public record Conduct(int lost, int lostInARow, long restsUntil, long shutOutUntil) {
    static final Conduct CLEAN = new Conduct(0, 0, 0, 0);

    private static final int MOST_IN_A_ROW = 6;
    private static final long SHUT_OUT_MILLIS = Duration.ofMinutes(10).toMillis();

    // Resting ten times what it wasted, a host can slow a job down by a tenth at most.
    private static final int REST_FACTOR = 10;

    Conduct afterLoss(long now, long wastedMillis) {
        long rest = (Math.max(1_000, wastedMillis) * REST_FACTOR) << Math.min(lost, 6);
        return new Conduct(
                lost + 1, lostInARow + 1, now + rest, lostInARow + 1 >= MOST_IN_A_ROW ? now + SHUT_OUT_MILLIS : 0);
    }

    Conduct afterSuccess() {
        return new Conduct(lost, 0, restsUntil, 0);
    }

    boolean isResting(long now) {
        return now < restsUntil;
    }

    boolean isShutOut(long now) {
        return now < shutOutUntil;
    }

    /** How long it waits before it may try again; shorter than a lease, so that it still holds its slot by then. */
    Duration pause() {
        return Duration.ofSeconds(lostInARow < 2 ? 0 : 1L << Math.min(lostInARow - 2, 4));
    }

    /** What its deadlines are multiplied by, so that an estimate that was too low cannot starve the job. */
    int patience() {
        return 1 << Math.min(lost, 5);
    }
}
