package dev.assay.dataset.reading;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How one table writes numbers and missing values. */
final class Cells {
    private final Place file;
    private final @Nullable Character decimal;
    private final @Nullable Set<String> missing;
    private final DecimalMark decimalMark;

    Cells(Place file, char separator, @Nullable Character decimal, @Nullable List<String> missing) {
        this.file = file;
        this.decimal = decimal;
        this.missing = missing == null
                ? null
                : missing.stream().map(Names::normalise).map(Names::look).collect(Collectors.toSet());
        this.decimalMark = new DecimalMark(file, separator);
    }

    boolean isMissing(String text) {
        return missing == null ? Numbers.isMissing(text) : text.isEmpty() || missing.contains(Names.look(text));
    }

    /** The cell as {@link Numbers} reads it, or null if it is no number. */
    @Nullable
    String number(String text) {
        if (decimal != null) {
            return Numbers.withMark(text, decimal);
        }
        return Numbers.isNumber(text) ? text : null;
    }

    /** The value of a cell that must be a number. */
    double value(String text, long line, Header.Column column) {
        String number = number(text);
        if (number == null) {
            throw Numbers.refusal(text, column.in(file.line(line)));
        }
        observe(number, line, column);
        return Numbers.fitting(number, () -> column.in(file.line(line)));
    }

    /** Takes a number as evidence of the decimal mark. */
    void observe(String number, long line, Header.Column column) {
        if (decimal == null) {
            decimalMark.observe(number, line, column);
        }
    }

    /** Once all numbers are read, refuses them if their mark may have been misread. */
    void requireSettled() {
        decimalMark.requireSettled();
    }
}
