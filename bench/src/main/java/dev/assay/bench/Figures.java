package dev.assay.bench;

import java.util.Collections;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints Figures, a row at a time. */
final class Figures {
    Figures(String... headings) {
        row((Object[]) headings);
        row(Collections.nCopies(headings.length, "---").toArray());
    }

    void row(Object... cells) {
        System.out.println(Stream.of(cells).map(String::valueOf).collect(Collectors.joining(" | ", "| ", " |")));
    }

    static String figure(double value, int decimals) {
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    static String seconds(double value) {
        return figure(value, 1) + " s";
    }

    static String millis(double seconds) {
        return figure(1_000 * seconds, 0) + " ms";
    }

    static String megabytes(double bytes) {
        return figure(bytes / 1e6, 1) + " MB";
    }

    static String percent(double share) {
        return figure(100 * share, 2) + "%";
    }
}
