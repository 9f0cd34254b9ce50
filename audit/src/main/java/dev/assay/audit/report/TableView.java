package dev.assay.audit.report;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows of text under a heading, with a remark below if there is one. */
record TableView(
        String title,
        List<Cell> head,
        List<Row> rows,
        @Nullable String remark) {
    /** The style is {@code text}, {@code number} or {@code hash}. */
    record Cell(String text, String style) {}

    record Row(List<Cell> cells) {}

    /** Each column is a cell that has its heading and its style. */
    static TableView of(String title, List<Cell> columns, Stream<List<String>> rows, @Nullable String remark) {
        return new TableView(
                title,
                columns,
                rows.map(row -> new Row(IntStream.range(0, columns.size())
                                .mapToObj(column -> new Cell(row.get(column), columns.get(column).style))
                                .toList()))
                        .toList(),
                remark);
    }

    static Cell text(String heading) {
        return new Cell(heading, "text");
    }

    static Cell number(String heading) {
        return new Cell(heading, "number");
    }

    static Cell hash(String heading) {
        return new Cell(heading, "hash");
    }
}
