package dev.assay.dataset.table;

import dev.assay.dataset.files.WrittenNumbers;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A number as spreadsheets show one, such as {@code $1,234.50} or {@code 9.5%}, taken apart.
 *
 * @param digits with their sign, and with their marks still in them
 * @param unit a currency sign, a percent sign or nothing
 */
record FormattedNumber(String digits, String unit) {
    private static final Pattern PARTS =
            Pattern.compile("(?<open>\\()?(?<sign>[-+\u2212])?(?:(?<before>\\p{Sc})\\h*+)?(?<inner>[-\u2212(])?"
                    + "(?<digits>[\\d.,](?:[\\d.,'\u2019\\h]{0,40}\\d)?)\\h?(?<after>[\\p{Sc}%])?(?<close>\\))?");

    /** Null for what is no number under either decimal mark. */
    static @Nullable FormattedNumber of(String text) {
        if (WrittenNumbers.isNumber(text)) {
            return new FormattedNumber(text, "");
        }
        Matcher parts = PARTS.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        String unit = joined(parts, "before", "after");
        String sign = joined(parts, "open", "sign", "inner");
        // Accountants put a loss in brackets. Without a currency they could be a footnote.
        boolean loss = sign.equals("(");
        if (unit.length() > 1
                || sign.length() > 1
                || loss != (parts.group("close") != null)
                || (loss && unit.isEmpty())) {
            return null;
        }
        FormattedNumber number = new FormattedNumber((loss ? "-" : sign) + parts.group("digits"), unit);
        return number.with('.') == null && number.with(',') == null ? null : number;
    }

    /** The plain number, if this is its decimal mark. */
    @Nullable
    String with(char mark) {
        return WrittenNumbers.withMark(digits, mark);
    }

    /** The decimal mark that it must have, or null if either would do. */
    @Nullable
    Character provenMark() {
        boolean point = with('.') != null;
        return point == (with(',') != null) ? null : Character.valueOf(point ? '.' : ',');
    }

    private static String joined(Matcher parts, String... groups) {
        return Stream.of(groups).map(parts::group).filter(Objects::nonNull).collect(Collectors.joining());
    }
}
