package dev.assay.dataset.table;

import static dev.assay.dataset.files.WrittenNumbers.isNumber;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.TextFile;
import dev.assay.dataset.rows.Source;
import dev.assay.workflow.spec.ReadingOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The first rows of a file under one separator, from which it is judged how a table lies in the file. */
public final class TableLayout {
    /** The comma is last, since it also stands inside the numbers of tables that use the others. */
    private static final List<Character> SEPARATORS = List.of('\t', ';', '|', ',');

    private static final int SAMPLE_ROWS = 100;

    /** What stands between the numbers of a text, and is no table's cell. */
    private static final Pattern SIGN = Pattern.compile("[-+*/=<>:]{1,2}");

    private final RowReader reader;
    private final List<RowShape> rows = new ArrayList<>();
    /** The rows with more than one cell. */
    private final List<RowShape> split;

    private final long numericRows;
    private @Nullable InvalidDataException failure;

    /** What matters about a row here. Its other cells are not kept, since they may be many. */
    private record RowShape(long line, int cells, int width, int numbers, int signs, String first) {
        RowShape(Row row) {
            this(
                    row.line(),
                    row.cells().size(),
                    row.width(),
                    row.numbers(),
                    (int) row.cells().stream().filter(SIGN.asMatchPredicate()).count(),
                    row.cells().get(0));
        }

        /** Export details such as "Rows,150" do not count. */
        boolean looksLikeData() {
            return numbers > 1 || (width > 1 && isNumber(first));
        }
    }

    private TableLayout(TextFile file, char separator) {
        reader = new RowReader(file, separator);
        try {
            reader.read(1, SAMPLE_ROWS, row -> rows.add(new RowShape(row)));
        } catch (InvalidDataException e) {
            // Sound quotes look broken under the wrong separator, so this counts only if the separator is chosen.
            failure = e;
        }
        split = rows.stream().filter(row -> row.width > 1).toList();
        numericRows = split.stream().filter(row -> row.numbers > 0).count();
    }

    /** Whether a file that could be prose holds even rows with numbers in them. */
    public static boolean looksTabular(TextFile file) {
        return SEPARATORS.stream()
                        .map(separator -> new TableLayout(file, separator))
                        .anyMatch(TableLayout::holdsNumbers)
                || new TableLayout(file, ' ').isMostlyNumbers();
    }

    /** The known names are those that columns are expected to have. */
    static SeparatedTable detect(TextFile file, ReadingOptions options, List<String> knownNames) {
        TableLayout marked = likeliest(layouts(file, options));
        return (options.separator() == null ? marked.orSpaced() : marked).table(options, knownNames);
    }

    /**
     * For a table of free text. Any separator may stand before a number in its cells, so even rows count for more than
     * numbers do.
     *
     * @param mayBeOneColumn whether the file's name says that it is a table, as nothing in a single column does
     */
    static SeparatedTable detectAmongText(
            TextFile file, ReadingOptions options, List<String> knownNames, boolean mayBeOneColumn) {
        List<TableLayout> layouts = layouts(file, options);
        List<TableLayout> even = layouts.stream()
                .filter(layout -> layout.failure == null && layout.isEven())
                .toList();
        if (even.isEmpty() && mayBeOneColumn && layouts.stream().noneMatch(TableLayout::splitsFirstRow)) {
            char separator = Source.lowerCaseName(file.path()).contains(".tsv") ? '\t' : ',';
            TableLayout layout = new TableLayout(file, requireNonNullElseGet(options.separator(), () -> separator));
            if (layout.failure == null && layout.split.isEmpty() && !layout.rows.isEmpty()) {
                return layout.oneColumn(options);
            }
        }
        return likeliest(even.isEmpty() ? layouts : even).table(options, knownNames);
    }

    private static List<TableLayout> layouts(TextFile file, ReadingOptions options) {
        List<Character> separators = options.separator() == null ? SEPARATORS : List.of(options.separator());
        return separators.stream()
                .map(separator -> new TableLayout(file, separator))
                .toList();
    }

    private static TableLayout likeliest(List<TableLayout> layouts) {
        long most =
                layouts.stream().mapToLong(layout -> layout.numericRows).max().orElseThrow();
        Comparator<TableLayout> bySplitRows = comparing(layout -> layout.split.size());
        return layouts.stream()
                .filter(layout -> layout.numericRows * 2 > most || layout.splitsTextAlone())
                .findFirst()
                .orElseGet(() -> Collections.max(layouts, bySplitRows.thenComparing(TableLayout::hasCommas)));
    }

    /** Spaces stand inside the cells of other tables, so they separate cells only where this layout's mark clearly does not. */
    private TableLayout orSpaced() {
        boolean tabsAmongSpaces = reader.separator() == '\t' && numericRows == 0;
        if (failure == null && splitsFirstRow() && isEven() && !tabsAmongSpaces) {
            return this;
        }
        TableLayout spaced = new TableLayout(reader.file(), ' ');
        boolean unsplit = split.size() * 2 <= rows.size();
        boolean decimalCommas =
                !splitsFirstRow() && spaced.split.size() == spaced.rows.size() && spaced.numbers() > numbers();
        boolean aligned = tabsAmongSpaces
                && spaced.isMostlyNumbers()
                && spaced.rows.stream().map(RowShape::width).distinct().count() == 1;
        return spaced.failure == null && spaced.holdsNumbers() && (unsplit || decimalCommas || aligned) ? spaced : this;
    }

    private boolean holdsNumbers() {
        return isEven() && numericRows * 2 > rows.size();
    }

    private boolean isMostlyNumbers() {
        return failure == null
                && holdsNumbers()
                && numbers() * 2 >= rows.stream().mapToLong(RowShape::width).sum()
                && rows.stream().filter(row -> row.signs > 0).count() * 2 < rows.size();
    }

    private long numbers() {
        return rows.stream().mapToLong(RowShape::numbers).sum();
    }

    /** R writes no name above the names of the rows, and pandas none that shows between spaces. */
    private boolean hasRowNames(Row header) {
        List<RowShape> below =
                rows.stream().filter(row -> row.line > header.line()).toList();
        return below.stream().mapToInt(RowShape::width).max().orElse(0) == header.width() + 1
                && header.cells().size() == header.width()
                && below.stream().map(RowShape::first).distinct().count() == below.size()
                && below.stream()
                        .allMatch(row -> (row.cells > header.width() || reader.isSpaced())
                                && (row.first.matches("\\d+") || !isNumber(row.first)))
                && below.stream().filter(row -> row.cells > header.width()).count() * 2 > below.size();
    }

    private boolean splitsFirstRow() {
        return !rows.isEmpty() && rows.get(0).width > 1;
    }

    private SeparatedTable oneColumn(ReadingOptions options) {
        Place place = reader.place();
        Row first = reader.rowAt(1).orElseThrow(place::changed);
        Header header = Header.of(first, !Boolean.FALSE.equals(options.header()), 1, place);
        return new SeparatedTable(reader, header, List.of());
    }

    private SeparatedTable table(ReadingOptions options, List<String> knownNames) {
        Place place = reader.place();
        if (failure != null) {
            throw failure;
        }
        if (rows.isEmpty()) {
            throw place.refuse("the file is empty but for blank rows", "Export or download it again.");
        }
        if (split.isEmpty()) {
            throw place.refuse(
                    "the format is unknown: no row has two cells separated by "
                            + (options.separator() == null
                                    ? "a comma, semicolon, tab or bar, nor are there even rows of numbers between spaces"
                                    : "data.separator"),
                    "Check data.path. For a table, set data.separator; for plain text, set data.format to text.");
        }
        int width = split.stream().mapToInt(RowShape::width).max().orElseThrow();
        DataLimits.requireColumnsFit(width - 1, place);
        Row candidate = reader.rowAt(belowTitle().line).orElseThrow(place::changed);
        // NumPy's savetxt starts a header so.
        if (reader.isSpaced()
                && candidate.cells().get(0).equals("#")
                && candidate.width() > rows.get(rows.size() - 1).width) {
            candidate = new Row(candidate.line(), candidate.cells().subList(1, candidate.width()));
        }
        boolean hasHeader =
                options.header() == null ? FirstRow.isHeader(candidate, reader, knownNames) : options.header();
        Row first = hasHeader ? candidate : reader.rowAt(split.get(0).line).orElseThrow(place::changed);
        List<String> notes = new ArrayList<>();
        if (rows.get(0).line < first.line()) {
            notes.add("Skipped the text above the " + (hasHeader ? "header" : "first row") + " on line " + first.line()
                    + ".");
        }
        if (options.header() == null && !hasHeader) {
            notes.add("Took line " + first.line()
                    + " as data, and numbered the columns from 1. If it is a header, set data.header to true.");
        } else if (options.header() == null && first.numbers() > 0) {
            notes.add("Took line " + first.line() + " as the header, although some of its names are numbers.");
        }
        if (hasHeader && hasRowNames(first)) {
            notes.add(
                    "The header has one name fewer than the rows have cells, so the first column was taken as the rows' names.");
            first = new Row(first.line(), Lists.asList("", first.cells().toArray(String[]::new)));
        }
        return new SeparatedTable(reader, Header.of(first, hasHeader, hasHeader ? first.width() : width, place), notes);
    }

    private boolean hasCommas() {
        return reader.separator() == ',';
    }

    /** A table without numbers can still have commas before digits, as in "Adult, 1 egg". */
    private boolean splitsTextAlone() {
        return !hasCommas() && isEven() && split.size() == rows.size();
    }

    /** Whether nearly all rows have as many cells as the last one, and more than one. */
    private boolean isEven() {
        long alike = split.stream()
                .filter(row -> row.cells == rows.get(rows.size() - 1).cells)
                .count();
        return alike > 0 && alike * 5 >= rows.size() * 4L;
    }

    /** A title is narrower than the table. Nothing that looks like data is ever passed over as one. */
    private RowShape belowTitle() {
        Multiset<Integer> widths = TreeMultiset.create(Lists.transform(split, RowShape::width));
        int usual = Collections.max(widths, comparing(widths::count));
        int index = Iterables.indexOf(
                rows,
                row -> reader.isSpaced()
                        ? row.width == usual || row.numbers * 2 > Math.max(2, row.width)
                        : row.width >= usual || row.looksLikeData());
        RowShape above = rows.get(Math.max(0, index - 1));
        // A header with too few names: the row that it does not fit will say so.
        return above.width > 1 && above.numbers == 0 && rows.get(index).numbers > 0 ? above : rows.get(index);
    }
}
