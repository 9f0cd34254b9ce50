package dev.assay.dataset.table;

import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.Source;
import dev.assay.workflow.host.HeldDataset;
import java.util.ArrayList;
import java.util.List;

/** What can be said of a table before any job names its label or its options. It holds no cell. */
public final class TableOutline {
    private final SeparatedTable table;
    private int rows;

    /** Detects the layout, from the first rows. Of a folder, it takes the first training file. */
    public TableOutline(Source source) {
        table = SeparatedTable.withLabel(
                source.part(TableFormat.splits(source, true).train().get(0)));
    }

    /** Reads all rows. The columns' names are numbers unless the first row is surely a header. */
    public HeldDataset describe(String name) {
        Header header = table.header();
        Place place = table.place();
        List<ColumnSurvey> surveys = ColumnSurvey.of(header.columns(), header, new Cells(null, null));
        table.forEach(row -> {
            DataLimits.requireRowsFit(++rows, place);
            surveys.forEach(survey -> survey.add(row));
        });
        DataLimits.requireEnoughRows(rows, place);
        boolean named = header.written() && FirstRow.isSurelyNames(table);
        List<HeldDataset.Column> columns = new ArrayList<>();
        for (ColumnSurvey survey : surveys) {
            Column column = survey.column();
            columns.add(
                    new HeldDataset.Column(named ? column.name() : String.valueOf(column.index() + 1), type(survey)));
        }
        columns.removeIf(column -> column.name().isEmpty());
        return new HeldDataset(name, rows, columns, 0, List.of());
    }

    private static String type(ColumnSurvey survey) {
        try {
            return survey.kind().word();
        } catch (InvalidDataException numbersAndWords) {
            // A job can settle it with data.missing, data.decimal or data.types.
            return "mixed";
        }
    }
}
