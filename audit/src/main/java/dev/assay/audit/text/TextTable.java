package dev.assay.audit.text;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;

/** Rows of text under headings, for a terminal, a spreadsheet or the report. */
public final class TextTable {
    /** The style is {@code text}, {@code number} or {@code hash}. */
    public record Cell(String text, String style) {}

    private final List<Cell> head = new ArrayList<>();
    private final List<List<Cell>> rows = new ArrayList<>();

    /** Adds columns that are set to the left. */
    @CanIgnoreReturnValue
    public TextTable text(String... headings) {
        return columns("text", headings);
    }

    /** Adds columns that are set to the right. */
    @CanIgnoreReturnValue
    public TextTable number(String... headings) {
        return columns("number", headings);
    }

    public TextTable hash(String... headings) {
        return columns("hash", headings);
    }

    /** Adds a row. A missing value leaves its cell empty. */
    @CanIgnoreReturnValue
    public TextTable row(@Nullable Object... values) {
        rows.add(IntStream.range(0, head.size())
                .mapToObj(column -> new Cell(Objects.toString(values[column], ""), head.get(column).style))
                .toList());
        return this;
    }

    public List<Cell> head() {
        return head;
    }

    public List<List<Cell>> rows() {
        return rows;
    }

    /** In aligned columns. Headings that are all empty get no line. */
    public List<String> lines() {
        int[] widths = new int[head.size()];
        all().forEach(row -> Arrays.setAll(
                widths, column -> Math.max(widths[column], row.get(column).text.length())));
        return all().map(row ->
                        IntStream.range(0, widths.length).mapToObj(column -> padded(row.get(column), widths[column])))
                .map(cells -> cells.collect(joining("  ")).stripTrailing())
                .dropWhile(String::isEmpty)
                .toList();
    }

    public List<String> csv() {
        return all().map(row ->
                        CSVFormat.RFC4180.format(row.stream().map(Cell::text).toArray()))
                .toList();
    }

    private TextTable columns(String style, String... headings) {
        Stream.of(headings).forEach(heading -> head.add(new Cell(heading, style)));
        return this;
    }

    private Stream<List<Cell>> all() {
        return Stream.concat(Stream.of(head), rows.stream());
    }

    private static String padded(Cell cell, int width) {
        return cell.style.equals("number")
                ? Strings.padStart(cell.text, width, ' ')
                : Strings.padEnd(cell.text, width, ' ');
    }
}
