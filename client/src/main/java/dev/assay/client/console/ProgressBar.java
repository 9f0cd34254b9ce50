package dev.assay.client.console;

import dev.assay.dataset.RowProgress;
import java.time.Duration;
import java.util.Locale;

/** Shows on a terminal how far reading or packing has come, and clears its line when closed. */
public final class ProgressBar implements RowProgress, AutoCloseable {
    private static final int WIDTH = 30;
    private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();

    private long drawn = System.nanoTime();

    @Override
    public void report(String stage, long rows, long total) {
        long now = System.nanoTime();
        if (now - drawn >= REDRAW_NANOS) {
            drawn = now;
            Console.flash(line(stage, rows, total));
        }
    }

    @Override
    public void close() {
        Console.flash("");
    }

    private static String line(String stage, long rows, long total) {
        if (total == 0) {
            return String.format(Locale.ROOT, "%s: %,d rows", stage, rows);
        }
        int filled = (int) Math.min(WIDTH, rows * WIDTH / total);
        return String.format(
                Locale.ROOT,
                "%s [%s%s] %,d of %,d rows",
                stage,
                "#".repeat(filled),
                " ".repeat(WIDTH - filled),
                rows,
                total);
    }
}
