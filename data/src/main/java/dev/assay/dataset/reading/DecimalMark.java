package dev.assay.dataset.reading;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that a point or a comma was rightly read as the decimal mark. A table may use either but not both, and
 * some number in it must show that the mark does not separate thousands.
 */
final class DecimalMark {
    private static final Pattern MAYBE_THOUSANDS = Pattern.compile("\\D?[1-9]\\d{0,2}[.,]\\d{3}");

    private final Place file;
    private final char separator;
    private @Nullable Sighting first;
    private boolean settled;

    private record Sighting(char mark, String number, long line, Header.Column column) {}

    DecimalMark(Place file, char separator) {
        this.file = file;
        this.separator = separator;
    }

    void observe(String number, long line, Header.Column column) {
        char mark = number.indexOf(',') >= 0 ? ',' : '.';
        if (number.indexOf(mark) < 0) {
            return;
        }
        if (first == null) {
            first = new Sighting(mark, number, line, column);
        }
        if (first.mark() != mark) {
            throw column.in(file.line(line))
                    .refuse(
                            Excerpt.of(number) + " and " + Excerpt.of(first.number()) + " on line " + first.line()
                                    + " mix decimal points and commas, or one has a thousands separator",
                            "Set data.decimal to point or comma, or save the numbers with one decimal mark.");
        }
        settled = settled || !MAYBE_THOUSANDS.matcher(number).matches();
    }

    /** A point needs no proof, except among semicolons, which come from places that write a thousand as 1.000. */
    void requireSettled() {
        if (first != null && !settled && (first.mark() == ',' || separator == ';')) {
            throw first.column()
                    .in(file.line(first.line()))
                    .refuse(
                            Excerpt.of(first.number())
                                    + " is ambiguous: its mark may be a decimal mark or a thousands separator",
                            "Set data.decimal to point or comma.");
        }
    }
}
