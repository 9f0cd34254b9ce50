package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How a table lies in its file, judged from the first rows: what separates cells, and which row is the header. */
record Layout(char separator, long headerLine) {
    /** The comma is last, since it also stands inside the numbers of tables that use the others. */
    private static final List<Character> SEPARATORS = List.of('\t', ';', '|', ',');

    private static final int SAMPLE_ROWS = 100;

    /** What matters about a row here. Its cells are not kept, since they may be many. */
    private record Outline(long line, int width, int numbers, boolean startsWithNumber, boolean namesLabel) {
        /** Export details such as "Rows,150" do not count. */
        boolean looksLikeData() {
            return numbers > 1 || (width > 1 && startsWithNumber);
        }
    }

    /** The first rows under one separator, and what stopped the reading if anything did. */
    private record Sample(char separator, List<Outline> rows, Optional<InvalidDataException> failure) {
        long splitRows() {
            return rows.stream().filter(row -> row.width() > 1).count();
        }

        long numericRows() {
            return rows.stream()
                    .filter(row -> row.width() > 1 && row.numbers() > 0)
                    .count();
        }

        int usualWidth() {
            Map<Integer, Long> counts = rows.stream()
                    .filter(row -> row.width() > 1)
                    .collect(Collectors.groupingBy(Outline::width, TreeMap::new, Collectors.counting()));
            return Collections.max(counts.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
        }
    }

    static Layout detect(TextFile file, @Nullable String labelColumn) {
        Place place = Place.of(file.path());
        Sample sample = likeliest(SEPARATORS.stream()
                .map(separator -> sample(file, separator, labelColumn))
                .toList());
        if (sample.failure().isPresent()) {
            throw sample.failure().get();
        }
        if (sample.rows().isEmpty()) {
            throw place.refuse("the file is empty but for blank rows", "Export or download it again.");
        }
        if (sample.splitRows() == 0) {
            throw place.refuse(
                    "the format is unknown: no row has two cells separated by a comma, semicolon, tab or bar",
                    Source.SUPPORTED);
        }
        return new Layout(sample.separator(), header(sample, place).line());
    }

    private static Sample likeliest(List<Sample> samples) {
        long most = samples.stream().mapToLong(Sample::numericRows).max().orElseThrow();
        return samples.stream()
                .filter(sample -> sample.numericRows() * 2 > most)
                .findFirst()
                .orElseGet(() -> Collections.max(
                        samples,
                        Comparator.comparingLong(Sample::splitRows)
                                .thenComparing(sample -> sample.separator() == ',')));
    }

    /** A title is narrower than the table. Nothing that looks like data is ever passed over as one. */
    private static Outline header(Sample sample, Place place) {
        List<Outline> rows = sample.rows();
        int width = sample.usualWidth();
        int index = 0;
        while (rows.get(index).width() < width && !rows.get(index).looksLikeData()) {
            index++;
        }
        Outline first = rows.get(index);
        if (first.numbers() == 0 || first.namesLabel()) {
            return first;
        }
        if (index > 0 && rows.get(index - 1).width() > 1 && rows.get(index - 1).numbers() == 0) {
            // A header with too few names: the row that it does not fit will say so.
            return rows.get(index - 1);
        }
        throw place.line(first.line())
                .refuse(
                        "the table seems to have no header, since its first row holds numbers",
                        "Add a row of column names above it. If this row is the header, give the label column a name"
                                + " that is not a number, and set data.label to it.");
    }

    private static Sample sample(TextFile file, char separator, @Nullable String labelColumn) {
        List<Outline> rows = new ArrayList<>();
        try (RowReader reader = new RowReader(file, separator)) {
            for (Row row = reader.next(); row != null && rows.size() < SAMPLE_ROWS; row = reader.next()) {
                rows.add(new Outline(
                        row.line(),
                        row.width(),
                        row.numbers(),
                        Numbers.isNumber(row.cells().get(0)),
                        Header.namesLabel(row, labelColumn)));
            }
        } catch (InvalidDataException e) {
            // Sound quotes look broken under the wrong separator, so this counts only if the separator is chosen.
            return new Sample(separator, rows, Optional.of(e));
        }
        return new Sample(separator, rows, Optional.empty());
    }
}
