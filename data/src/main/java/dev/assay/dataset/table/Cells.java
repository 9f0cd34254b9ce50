package dev.assay.dataset.table;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.assay.dataset.Fault;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.WrittenNumbers;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How one table writes numbers and missing values. Unless the decimal mark is named, a table may use a point or a comma
 * but not both, and some number in it must show that the mark does not separate thousands.
 */
public final class Cells {
    private static final Pattern MAYBE_THOUSANDS = Pattern.compile("\\D?[1-9]\\d{0,2}[.,]\\d{3}");

    private final char separator;
    private final @Nullable Character decimal;
    private final @Nullable Set<String> missing;
    private @Nullable Sighting first;
    private boolean settled;

    private record Sighting(char mark, String number, long line, Column column) {}

    public Cells(char separator, @Nullable Character decimal, @Nullable List<String> missing) {
        this.separator = separator;
        this.decimal = decimal;
        this.missing = missing == null
                ? null
                : missing.stream().map(Names::normalise).map(Names::look).collect(toSet());
    }

    boolean isMissing(String text) {
        return missing == null ? WrittenNumbers.isMissing(text) : text.isEmpty() || missing.contains(Names.look(text));
    }

    /** The cell as {@link WrittenNumbers} reads it, or null if it is no number. */
    @Nullable
    String number(String text) {
        return decimal != null ? WrittenNumbers.withMark(text, decimal) : WrittenNumbers.isNumber(text) ? text : null;
    }

    /** The cell as a label, or null if it is missing. */
    public @Nullable String label(String text) {
        return isMissing(text) ? null : requireNonNullElse(number(text), text);
    }

    /** The value of a row's cell: NaN if it is missing, and for a category the index that the function gives. */
    double value(Row row, Column column, ColumnType type, @Nullable DateOrder order, ToIntFunction<String> categories) {
        String text = row.cell(column);
        if (isMissing(text)) {
            return Double.NaN;
        }
        return switch (type) {
            case CATEGORY -> categories.applyAsInt(Names.normalise(text));
            case DATE -> WrittenDate.days(text, order, () -> column.place(row.line()));
            case NUMBER -> {
                String number = number(text);
                if (number == null) {
                    throw WrittenNumbers.refusal(text, column.place(row.line()));
                }
                observe(number, row.line(), column);
                yield WrittenNumbers.fitting(number, () -> column.place(row.line()));
            }
        };
    }

    /** Takes a number as evidence of the decimal mark. */
    void observe(String number, long line, Column column) {
        char mark = number.indexOf(',') >= 0 ? ',' : '.';
        if (decimal != null || number.indexOf(mark) < 0) {
            return;
        }
        if (first == null) {
            first = new Sighting(mark, number, line, column);
        }
        if (first.mark != mark) {
            String cause = Excerpt.of(number) + " and " + Excerpt.of(first.number) + " on line " + first.line
                    + " mix decimal points and commas, or one has a thousands separator";
            throw column.place(line)
                    .refuse(cause, "Set data.decimal to point or comma, or save the numbers with one decimal mark.");
        }
        settled = settled || !MAYBE_THOUSANDS.matcher(number).matches();
    }

    /** A point needs no proof, except among semicolons, which come from places that write a thousand as 1.000. */
    void requireSettledMark() {
        if (first != null && !settled && (first.mark == ',' || separator == ';')) {
            String cause =
                    Excerpt.of(first.number) + " is ambiguous: its mark may be a decimal mark or a thousands separator";
            throw first.column.place(first.line).refuse(Fault.AMBIGUOUS, cause, "Set data.decimal to point or comma.");
        }
    }
}
