package dev.assay.gateway;

import com.google.common.base.Ticker;

/** A token bucket. */
final class TokenBucket {
    private final double perSecond;
    private final int burst;
    private final Ticker clock;
    private double left;
    private long filled;

    TokenBucket(double perSecond, int burst, Ticker clock) {
        this.perSecond = perSecond;
        this.burst = burst;
        this.clock = clock;
        this.left = burst;
        this.filled = clock.read();
    }

    synchronized boolean isSpent() {
        long now = clock.read();
        left = Math.min(burst, left + (double) (now - filled) / 1e9 * perSecond);
        filled = now;
        return left < 1;
    }

    synchronized void giveBack(int tokens) {
        left = Math.min(burst, left + tokens);
    }

    /** Takes one token, if there is one. */
    boolean take() {
        return take(1);
    }

    synchronized boolean take(int tokens) {
        if (isSpent() || left < tokens) {
            return false;
        }
        left -= tokens;
        return true;
    }
}
