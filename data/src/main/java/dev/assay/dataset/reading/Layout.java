package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import dev.assay.workflow.spec.ReadingOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a table lies in its file, judged from the first rows.
 *
 * @param firstLine that of the header, or of the first row where there is none
 * @param width the most cells in any of the first rows
 */
record Layout(char separator, long firstLine, boolean hasHeader, int width) {
    /** The comma is last, since it also stands inside the numbers of tables that use the others. */
    private static final List<Character> SEPARATORS = List.of('\t', ';', '|', ',');

    private static final int SAMPLE_ROWS = 100;

    /** What matters about a row here. Its cells are not kept, since they may be many. */
    private record RowShape(long line, int cells, int width, int numbers, boolean startsWithNumber) {
        /** Export details such as "Rows,150" do not count. */
        boolean looksLikeData() {
            return numbers > 1 || (width > 1 && startsWithNumber);
        }
    }

    /** The first rows under one separator, and what stopped the reading if anything did. */
    private record Sample(char separator, List<RowShape> rows, Optional<InvalidDataException> failure) {
        Stream<RowShape> split() {
            return rows.stream().filter(row -> row.width() > 1);
        }

        long numericRows() {
            return split().filter(row -> row.numbers() > 0).count();
        }

        int usualWidth() {
            Map<Integer, Long> counts =
                    split().collect(Collectors.groupingBy(RowShape::width, TreeMap::new, Collectors.counting()));
            return Collections.max(counts.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
        }

        /** A table without numbers can still have commas before digits, as in "Adult, 1 egg". */
        boolean splitsTextAlone() {
            return separator != ',' && isEven() && split().count() == rows.size();
        }

        /** Whether nearly all rows have as many cells as the last one, and more than one. */
        boolean isEven() {
            long alike = split().filter(
                            row -> row.cells() == rows.get(rows.size() - 1).cells())
                    .count();
            return alike > 0 && alike * 5 >= rows.size() * 4L;
        }
    }

    /** Whether a file that could be prose holds even rows with numbers in them. */
    static boolean looksTabular(TextFile file) {
        return SEPARATORS.stream()
                .map(separator -> sample(file, separator))
                .anyMatch(sample -> sample.isEven()
                        && sample.numericRows() * 2 > sample.rows().size());
    }

    /** The known names are those that columns are expected to have. */
    static Layout detect(TextFile file, ReadingOptions options, List<String> knownNames) {
        Place place = Place.of(file.path());
        List<Character> separators = options.separator() == null ? SEPARATORS : List.of(options.separator());
        Sample sample = likeliest(
                separators.stream().map(separator -> sample(file, separator)).toList());
        if (sample.failure().isPresent()) {
            throw sample.failure().get();
        }
        if (sample.rows().isEmpty()) {
            throw place.refuse("the file is empty but for blank rows", "Export or download it again.");
        }
        RowShape firstSplit = sample.split()
                .findFirst()
                .orElseThrow(() -> place.refuse(
                        "the format is unknown: no row has two cells separated by "
                                + (options.separator() == null ? "a comma, semicolon, tab or bar" : "data.separator"),
                        "Check data.path. For a table, set data.separator; for plain text, set data.format to text."));
        int width = sample.split().mapToInt(RowShape::width).max().orElseThrow();
        Limits.requireColumnsFit(width - 1, place);
        RowShape candidate = belowTitle(sample);
        boolean hasHeader = options.header() != null
                ? options.header()
                : firstRow(file, sample.separator(), candidate.line()).isHeader(knownNames, place);
        return new Layout(sample.separator(), (hasHeader ? candidate : firstSplit).line(), hasHeader, width);
    }

    private static Sample likeliest(List<Sample> samples) {
        long most = samples.stream().mapToLong(Sample::numericRows).max().orElseThrow();
        return samples.stream()
                .filter(sample -> sample.numericRows() * 2 > most || sample.splitsTextAlone())
                .findFirst()
                .orElseGet(() -> Collections.max(
                        samples,
                        Comparator.comparingLong(
                                        (Sample sample) -> sample.split().count())
                                .thenComparing(sample -> sample.separator() == ',')));
    }

    /** A title is narrower than the table. Nothing that looks like data is ever passed over as one. */
    private static RowShape belowTitle(Sample sample) {
        List<RowShape> rows = sample.rows();
        int width = sample.usualWidth();
        int index = 0;
        while (rows.get(index).width() < width && !rows.get(index).looksLikeData()) {
            index++;
        }
        RowShape above = rows.get(Math.max(0, index - 1));
        // A header with too few names: the row that it does not fit will say so.
        boolean shortHeader =
                above.width() > 1 && above.numbers() == 0 && rows.get(index).numbers() > 0;
        return shortHeader ? above : rows.get(index);
    }

    private static FirstRow firstRow(TextFile file, char separator, long line) {
        try (RowReader reader = new RowReader(file, separator)) {
            FirstRow first = new FirstRow(reader.skipTo(line));
            int compared = 0;
            for (Row row = reader.next(); row != null && compared++ < SAMPLE_ROWS; row = reader.next()) {
                first.compare(row);
            }
            return first;
        }
    }

    private static Sample sample(TextFile file, char separator) {
        List<RowShape> rows = new ArrayList<>();
        try (RowReader reader = new RowReader(file, separator)) {
            for (Row row = reader.next(); row != null && rows.size() < SAMPLE_ROWS; row = reader.next()) {
                rows.add(new RowShape(
                        row.line(),
                        row.cells().size(),
                        row.width(),
                        row.numbers(),
                        Numbers.isNumber(row.cells().get(0))));
            }
        } catch (InvalidDataException e) {
            // Sound quotes look broken under the wrong separator, so this counts only if the separator is chosen.
            return new Sample(separator, rows, Optional.of(e));
        }
        return new Sample(separator, rows, Optional.empty());
    }
}
