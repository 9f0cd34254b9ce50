package io.temporal.internal.testservice;

import io.temporal.workflow.Functions;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.LongSupplier;

/** The server's clock. It stands still, however long the machine takes, until it is told to skip to its next timer. */
@SuppressWarnings("auxiliaryclass")
final class SteppedClock implements SelfAdvancingTimer, LockHandle {
    private final PriorityQueue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::number));
    private long scheduled;
    private volatile long now = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

    private record Timer(long due, long number, Runnable action) {}

    /** Moves on to the next timer, and fires all that are due then. */
    void skipToNextTimer() {
        synchronized (this) {
            now = Math.max(now, timers.element().due());
        }
        for (Timer timer = takeDue(); timer != null; timer = takeDue()) {
            timer.action().run();
        }
    }

    private synchronized Timer takeDue() {
        return !timers.isEmpty() && timers.peek().due() <= now ? timers.remove() : null;
    }

    @Override
    public synchronized Functions.Proc scheduleAt(Instant due, Runnable action, String name) {
        Timer timer = new Timer(due.toEpochMilli(), scheduled++, action);
        timers.add(timer);
        return () -> cancel(timer);
    }

    private synchronized void cancel(Timer timer) {
        timers.remove(timer);
    }

    @Override
    public Functions.Proc schedule(Duration delay, Runnable action, String name) {
        return scheduleAt(Instant.ofEpochMilli(now).plus(delay), action, name);
    }

    @Override
    public Functions.Proc schedule(Duration delay, Runnable action) {
        return schedule(delay, action, "");
    }

    @Override
    public LongSupplier getClock() {
        return () -> now;
    }

    // The rest serves a clock that moves by itself.

    @Override
    public LockHandle lockTimeSkipping(String caller) {
        return this;
    }

    @Override
    public void unlockTimeSkipping(String caller) {}

    @Override
    public void unlock() {}

    @Override
    public void unlock(String caller) {}

    @Override
    public void updateLocks(List<RequestContext.TimerLockChange> updates) {}

    @Override
    public Instant skip(Duration duration) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void skipTo(Instant time) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void getDiagnostics(StringBuilder result) {}

    @Override
    public void shutdown() {}
}
