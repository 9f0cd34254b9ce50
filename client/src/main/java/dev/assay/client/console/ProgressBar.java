package dev.assay.client.console;

import dev.assay.dataset.RowProgress;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Shows on a terminal how far reading or packing has come, and clears its line when closed. */
public final class ProgressBar implements RowProgress, AutoCloseable {
    private static final int WIDTH = 30;
    private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();

    private long drawn = System.nanoTime();

    @Override
    public void report(String stage, long rows, long total) {
        draw(stage, rows, total, "rows");
    }

    private void draw(String stage, long done, long total, String unit) {
        long now = System.nanoTime();
        if (now - drawn >= REDRAW_NANOS) {
            drawn = now;
            Console.flash(line(stage, done, total, unit));
        }
    }

    /** Returns what hears of each further piece of so many bytes. */
    public LongConsumer ofBytes(String stage, long total) {
        AtomicLong done = new AtomicLong();
        return bytes -> draw(stage, done.addAndGet(bytes) / 1_000_000, total / 1_000_000, "MB");
    }

    @Override
    public void close() {
        Console.flash("");
    }

    private static String line(String stage, long done, long total, String unit) {
        if (total == 0) {
            return String.format(Locale.ROOT, "%s: %,d %s", stage, done, unit);
        }
        int filled = (int) Math.min(WIDTH, done * WIDTH / total);
        return String.format(
                Locale.ROOT,
                "%s [%s%s] %,d of %,d %s",
                stage,
                "#".repeat(filled),
                " ".repeat(WIDTH - filled),
                done,
                total,
                unit);
    }
}
