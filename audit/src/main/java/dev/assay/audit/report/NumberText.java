package dev.assay.audit.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** NumberText as the page shows them. */
final class NumberText {
    private static final MathContext DIGITS = new MathContext(4);

    private NumberText() {}

    /** Four significant digits, without trailing zeros. */
    static String brief(double value) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        BigDecimal rounded = new BigDecimal(value, DIGITS).stripTrailingZeros();
        return Math.abs(value) < 1e9 ? rounded.toPlainString() : rounded.toString();
    }

    static String whole(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    static String bytes(long bytes) {
        if (bytes < 1_000_000) {
            return String.format(Locale.ROOT, "%.1f kB", (double) bytes / 1e3);
        }
        return bytes < 1_000_000_000
                ? String.format(Locale.ROOT, "%.1f MB", (double) bytes / 1e6)
                : String.format(Locale.ROOT, "%.2f GB", (double) bytes / 1e9);
    }
}
