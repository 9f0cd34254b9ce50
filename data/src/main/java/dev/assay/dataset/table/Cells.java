package dev.assay.dataset.table;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.WrittenNumbers;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** How one table writes numbers and missing values. */
public final class Cells {
    private final @Nullable Character decimal;
    private final @Nullable Set<String> missing;

    public Cells(@Nullable Character decimal, @Nullable List<String> missing) {
        this.decimal = decimal;
        this.missing = missing == null
                ? null
                : missing.stream().map(Names::normalise).map(Names::look).collect(toSet());
    }

    boolean isMissing(String text) {
        return missing == null ? WrittenNumbers.isMissing(text) : text.isEmpty() || missing.contains(Names.look(text));
    }

    /** The cell as {@link WrittenNumbers} reads it, or null if it is no number or a formatted one. */
    @Nullable
    String number(String text) {
        return decimal != null ? WrittenNumbers.withMark(text, decimal) : WrittenNumbers.isNumber(text) ? text : null;
    }

    /** The same for a formatted number too, with a mark that only {@link NumberParser} can confirm. */
    @Nullable
    String formattedNumber(String text) {
        FormattedNumber number = FormattedNumber.of(text);
        return number == null
                ? null
                : number.with(requireNonNullElse(decimal, requireNonNullElse(number.provenMark(), '.')));
    }

    /** The cell as a label, or null if it is missing. */
    public @Nullable String label(String text) {
        return isMissing(text) ? null : requireNonNullElse(number(text), text);
    }

    /** For the columns of these rows that hold numbers. */
    NumberParser numbers(char separator, NumberParser.Rows rows, List<Column> columns) {
        return new NumberParser(separator, decimal, rows, columns);
    }

    /** The value of a row's cell: NaN if it is missing, and for a category the index that the function gives. */
    double value(
            Row row,
            Column column,
            ColumnType type,
            @Nullable DateOrder order,
            NumberParser numbers,
            ToIntFunction<String> categories) {
        String text = row.cell(column);
        if (isMissing(text)) {
            return Double.NaN;
        }
        return switch (type) {
            case CATEGORY -> categories.applyAsInt(Names.normalise(text));
            case DATE -> WrittenDate.days(text, order, () -> row.place(column));
            case NUMBER -> WrittenNumbers.fitting(numbers.plain(row, column), () -> row.place(column));
        };
    }
}
