package dev.assay.dataset.table;

import dev.assay.dataset.rows.Source;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;

/** A table whose cells are texts, with their spaces and line breaks. Columns without a name are left out. */
public final class TextCells {
    private final SeparatedTable table;

    /** Detects the layout, from the first rows. The known names are those that columns are expected to have. */
    public TextCells(Source source, List<String> knownNames) {
        SeparatedTable found = TableLayout.detectAmongText(
                SeparatedTable.text(source), source.options(), knownNames, isNamed(source.path()));
        RowReader reader = new RowReader(found.reader().file(), found.reader().separator(), true);
        table = new SeparatedTable(reader, found.header(), found.layoutNotes());
    }

    /** Whether the file has a table's name. */
    public static boolean isNamed(Path file) {
        return Source.lowerCaseName(file).matches("(?s).*\\.[ct]sv(\\.gz)?");
    }

    /** Ask for them once the rows have been read. */
    public List<String> notes() {
        return table.notes();
    }

    /** Visits each row's cells by the names of their columns, with the line on which it starts. Names that are used may not repeat. */
    public void forEach(Predicate<String> used, ObjLongConsumer<Map<String, String>> visitor) {
        List<Column> columns = table.header().named();
        table.header()
                .requireDistinct(
                        columns.stream()
                                .filter(column -> used.test(column.name()))
                                .toList(),
                        "Rename or remove one of them.");
        table.forEach(row -> {
            Map<String, String> cells = new LinkedHashMap<>();
            columns.forEach(column -> cells.put(column.name(), row.padded().get(column.index())));
            visitor.accept(cells, row.line());
        });
    }
}
