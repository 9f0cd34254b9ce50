package dev.assay.dataset.files;

import dev.assay.dataset.Fault;
import dev.assay.dataset.InvalidDataException;
import java.math.BigDecimal;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The numbers that a table may hold. The JDK's own parser is too lenient: it takes "1d", "NaN" and "0x1p3". */
public final class WrittenNumbers {
    /** The bounds keep exact arithmetic on a label cheap. */
    private static final Pattern NUMBER = Pattern.compile(
            "[-+\u2212]?+(?:\\d{1,99}+(?:\\.\\d{0,99}+|,\\d{1,99}+)?+|[.,]\\d{1,99}+)(?:[eE][-+\u2212]?+\\d{1,3}+)?+");

    private static final Pattern GROUPED_WITH_POINT = grouped(',', '.');
    private static final Pattern GROUPED_WITH_COMMA = grouped('.', ',');
    private static final Pattern DRESSED =
            Pattern.compile("[-+\u2212(]?(?:\\p{Sc}\\h?)?[-\u2212]?\\d[\\d.,'\u2019\\h]{0,30}[\\p{Sc}%]?[-)]?");
    private static final Pattern MISSING =
            Pattern.compile("(?i)|na|n/a|nan|null|<na>|\\?|#n/a|#(?:div/0|value|ref|num|null)!|#name\\?");

    private WrittenNumbers() {}

    public static boolean isNumber(String text) {
        return isShortAndPlain(text) || NUMBER.matcher(text).matches();
    }

    /** A number with this decimal mark, without its thousands separators; null for anything else. */
    public static @Nullable String withMark(String text, char mark) {
        Pattern grouped = mark == '.' ? GROUPED_WITH_POINT : GROUPED_WITH_COMMA;
        if (grouped.matcher(text).matches()) {
            return text.replaceAll("[^-\u2212\\d" + mark + "]", "");
        }
        return isNumber(text) && text.indexOf(mark == '.' ? ',' : '.') < 0 ? text : null;
    }

    /** Whether a cell is a number as spreadsheets show one: grouped, in brackets, or with a currency or percent sign. */
    public static boolean isDressed(String text) {
        return DRESSED.matcher(text).matches();
    }

    /** The value of a number that a 32-bit float must be able to hold. */
    public static double fitting(String number, Supplier<Place> place) {
        double value = value(number);
        if (Math.abs(value) > Float.MAX_VALUE) {
            String cause = Excerpt.of(number) + " is too large for a 32-bit float";
            throw place.get().refuse(Fault.TOO_LARGE, cause, "Correct it, or rescale the column.");
        }
        return value;
    }

    /** Whether a cell is empty, or holds what programs write in place of a value. */
    public static boolean isMissing(String text) {
        return !isShortAndPlain(text) && MISSING.matcher(text).matches();
    }

    /** The value of what {@link #isNumber} accepts. Adding zero turns -0 into 0, so that both hash alike. */
    public static double value(String number) {
        return Double.parseDouble(plain(number)) + 0.0;
    }

    /** As {@link #value}, but long codes stay apart, and equal values are equal objects. */
    public static BigDecimal exactValue(String number) {
        return new BigDecimal(plain(number)).stripTrailingZeros();
    }

    /** Says why a feature's cell is not a number. */
    public static InvalidDataException refusal(String text, Place place) {
        String cell = Excerpt.of(text);
        if (withMark(text, '.') != null || withMark(text, ',') != null) {
            return place.refuse(cell + " does not have the mark that data.decimal names", "Correct one or the other.");
        }
        return place.refuse(
                Fault.NOT_A_NUMBER,
                cell + " is not a plain number such as -12.5",
                "Correct it, or list it in data.missing. To read the column as categories, set data.types; to leave it"
                        + " out, set data.drop.");
    }

    /** Most cells are of this kind, and a pattern takes several times as long. */
    private static boolean isShortAndPlain(String text) {
        boolean point = false;
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if (character == '.' && i > 0 && !point) {
                point = true;
            } else if (character < '0' || character > '9') {
                return false;
            }
        }
        return !text.isEmpty() && text.length() < 30;
    }

    private static Pattern grouped(char thousands, char mark) {
        return Pattern.compile("[-+\u2212]?[1-9]\\d{0,2}(?:[" + thousands + "'\u2019\\p{Z}]\\d{2,3}){0,8}[" + thousands
                + "'\u2019\\p{Z}]\\d{3}(?:[" + mark + "]\\d{1,99})?");
    }

    private static String plain(String number) {
        return number.replace(',', '.').replace('\u2212', '-');
    }
}
