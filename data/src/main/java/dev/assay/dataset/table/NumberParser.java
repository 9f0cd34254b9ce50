package dev.assay.dataset.table;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.assay.dataset.Fault;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.WrittenNumbers;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes plain numbers of one table's. Unless the decimal mark is named, it is the one that some number proves, and the
 * other mark separates thousands.
 */
final class NumberParser {
    /** The first rows nearly always prove the mark. */
    private static final long FIRST_ROWS = 100;

    private static final CharMatcher ZERO = CharMatcher.anyOf("0.,");

    private final char separator;
    private final @Nullable Character named;
    private final Rows rows;
    private final List<Column> columns;
    private final Map<Integer, String> units = new HashMap<>();
    private final BitSet withoutUnit = new BitSet();
    private final SortedMap<Integer, String> examples = new TreeMap<>();
    private @Nullable Proof proof;
    private boolean searched;

    /** Visits at most so many rows of each of a table's files. */
    interface Rows {
        void forEach(long most, Consumer<Row> visitor);
    }

    private record Proof(char mark, String number, long line) {}

    /** The columns are those that hold numbers. */
    NumberParser(char separator, @Nullable Character named, Rows rows, List<Column> columns) {
        this.separator = separator;
        this.named = named;
        this.rows = rows;
        this.columns = columns;
    }

    /** A cell that is not missing, as {@link WrittenNumbers} reads it. */
    String plain(Row row, Column column) {
        String text = row.cell(column);
        if (isPlain(text)) {
            requireOneUnit(new FormattedNumber(text, ""), row, column);
            return text;
        }
        FormattedNumber number = FormattedNumber.of(text);
        String plain = number == null ? null : number.with(mark(number, row, column));
        if (number == null || plain == null) {
            throw WrittenNumbers.refusal(text, row.place(column));
        }
        requireOneUnit(number, row, column);
        if (!plain.equals(text) && (named == null || !number.unit().isEmpty())) {
            examples.computeIfAbsent(
                    column.index(),
                    index -> Excerpt.of(text) + " as " + plain.replace(',', '.') + " in " + column.words());
        }
        return plain;
    }

    /** Tells how the signs and separators that it met were read. */
    Optional<String> note() {
        return examples.isEmpty()
                ? Optional.empty()
                : Optional.of("Left out currency signs, percent signs and thousands separators, and so read "
                        + String.join(", ", Iterables.limit(examples.values(), 10))
                        + (examples.size() > 10 ? ", and the like in other columns." : "."));
    }

    /** Most numbers are, and the patterns take several times as long. */
    private boolean isPlain(String text) {
        boolean point = named != null ? named == '.' : proof != null && proof.mark == '.';
        return text.indexOf(',') < 0 && (point || text.indexOf('.') < 0) && WrittenNumbers.isNumber(text);
    }

    private char mark(FormattedNumber number, Row row, Column column) {
        if (named != null) {
            return named;
        }
        Character proven = number.provenMark();
        if (proven == null && Objects.equals(number.with('.'), number.with(','))) {
            return '.';
        }
        take(row, column);
        search();
        if (proof != null && (proven == null || proven == proof.mark)) {
            return proof.mark;
        }
        String cell = Excerpt.of(row.cell(column));
        if (proof != null) {
            throw row.place(column)
                    .refuse(
                            cell + " and " + Excerpt.of(proof.number) + " on line " + proof.line
                                    + " mix decimal points and commas",
                            "Save the numbers with one decimal mark.");
        }
        // A point needs no proof, except among semicolons, which come from places that write a thousand as 1.000.
        if (number.digits().indexOf(',') < 0 && separator != ';') {
            return '.';
        }
        throw row.place(column)
                .refuse(
                        Fault.AMBIGUOUS,
                        cell + " is ambiguous: its mark may be a decimal mark or a thousands separator",
                        "Set data.decimal to point or comma.");
    }

    private void search() {
        for (long most : new long[] {FIRST_ROWS, Long.MAX_VALUE}) {
            if (proof == null && !searched) {
                rows.forEach(most, row -> columns.forEach(column -> take(row, column)));
            }
        }
        searched = true;
    }

    private void take(Row row, Column column) {
        FormattedNumber number = proof == null ? FormattedNumber.of(row.cell(column)) : null;
        Character mark = number == null ? null : number.provenMark();
        if (mark != null) {
            proof = new Proof(mark, row.cell(column), row.line());
        }
    }

    /** An amount may go without its currency, but 0.5 among percentages could be half of one or half of all. */
    private void requireOneUnit(FormattedNumber number, Row row, Column column) {
        int index = column.index();
        if (!number.unit().isEmpty()) {
            units.putIfAbsent(index, number.unit());
        } else if (!withoutUnit.get(index) && !ZERO.matchesAllOf(number.digits())) {
            withoutUnit.set(index);
        }
        String unit = units.isEmpty() ? null : units.get(index);
        if (unit != null
                && (!(number.unit().isEmpty() || number.unit().equals(unit))
                        || (unit.equals("%") && withoutUnit.get(index)))) {
            throw row.place(column)
                    .refuse(
                            Fault.NOT_A_NUMBER,
                            Excerpt.of(row.cell(column)) + " is not in the unit of the numbers above it",
                            "Write the whole column in one unit, or leave it out with data.drop.");
        }
    }
}
