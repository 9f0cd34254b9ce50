package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** The numbers that a table may hold. The JDK's own parser is too lenient: it takes "1d", "NaN" and "0x1p3". */
final class Numbers {
    /** The bounds keep exact arithmetic on a label cheap. */
    private static final Pattern NUMBER = Pattern.compile(
            "[-+\u2212]?+(?:\\d{1,99}+(?:\\.\\d{0,99}+|,\\d{1,99}+)?+|[.,]\\d{1,99}+)(?:[eE][-+\u2212]?+\\d{1,3}+)?+");

    private static final Pattern GROUPED =
            Pattern.compile("[-+\u2212]?\\d{1,3}(?:[.,'\u2019\\p{Z}]\\d{3}){1,9}(?:[.,]\\d+)?");
    private static final Pattern MISSING =
            Pattern.compile("(?i)|na|n/a|nan|null|<na>|\\?|#n/a|#(?:div/0|value|ref|num|null)!|#name\\?");

    private Numbers() {}

    static boolean isNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    /** Whether a cell is empty, or holds what programs write in place of a value. */
    static boolean isMissing(String text) {
        return MISSING.matcher(text).matches();
    }

    /** The value of what {@link #isNumber} accepts. Adding zero turns -0 into 0, so that both hash alike. */
    static double value(String number) {
        return Double.parseDouble(plain(number)) + 0.0;
    }

    /** As {@link #value}, but long codes stay apart, and equal values are equal objects. */
    static BigDecimal exactValue(String number) {
        return new BigDecimal(plain(number)).stripTrailingZeros();
    }

    /** Says why a feature's cell is not a number. */
    static InvalidDataException refusal(String text, Place place) {
        if (isMissing(text)) {
            return place.refuse(
                    "the value is missing" + (text.isEmpty() ? "" : " (" + Excerpt.of(text) + ")"),
                    "Fill it in, or remove the row or the column.");
        }
        if (GROUPED.matcher(text).matches()) {
            return place.refuse(Excerpt.of(text) + " has thousands separators", "Save the numbers without them.");
        }
        return place.refuse(
                Excerpt.of(text) + " is not a plain number such as -12.5",
                "Correct it, or remove the row or the column. If this column holds the classes, set data.label to it.");
    }

    private static String plain(String number) {
        return number.replace(',', '.').replace('\u2212', '-');
    }
}
