package dev.assay.dataset.table;

import static java.util.function.Predicate.not;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.TextFile;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.Source;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.ReadingOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Encodes a table's rows for a model that is trained already. Columns are matched by name, and others are ignored. */
public final class TableInputs {
    private final Encoding encoding;
    private final List<String> names;
    private final List<Function<String, Integer>> categories;

    public TableInputs(Encoding encoding) {
        this.encoding = encoding;
        names = Lists.transform(encoding.features(), Feature::name);
        categories = encoding.features().stream()
                .map(Feature::categories)
                .map(Names::finder)
                .toList();
    }

    public void read(Source source, DataFormat.InputVisitor visitor) {
        encoding.requireKind("a table", source.place(), Encoding.Kind.TABLE);
        TextFile text = SeparatedTable.text(source);
        SeparatedTable table =
                oneColumn(source, text).orElseGet(() -> TableLayout.detect(text, source.options(), names));
        Cells cells = cells(source.options());
        Header header = table.header()
                .preferringOthersTo(table.header().dropped(source.options().drop()));
        // Without a header, a table that has left the label out has the later columns under other numbers.
        boolean bare = !header.written() && header.columns().size() == names.size() && Names.areNumbers(names);
        List<Column> columns = bare ? header.columns() : columns(header);
        Optional<Column> label = header.find(encoding.document().path("label").asText(), "its name")
                .filter(not(columns::contains));
        NumberParser numbers = cells.numbers(table.reader().separator(), table::forEach, numeric(columns));
        table.forEach(row -> visitor.visit(
                encode(row, columns, cells, numbers, visitor),
                label.map(row::cell).map(cells::label).orElse(null),
                null));
        numbers.note().ifPresent(visitor::note);
    }

    /** One row, as its cells by column name. */
    public Tensor row(Map<String, String> cellsByName, Place place) {
        encoding.requireKind("a table", place, Encoding.Kind.TABLE);
        List<Column> given = new ArrayList<>();
        cellsByName.keySet().forEach(name -> given.add(new Column(given.size(), Names.normalise(name), place)));
        Row row = new Row(1, cellsByName.values().stream().map(Names::unpad).toList());
        Cells cells = cells(ReadingOptions.DETECTED);
        List<Column> columns = columns(new Header(row, true, given, place));
        NumberParser numbers = cells.numbers(',', (most, visitor) -> visitor.accept(row), numeric(columns));
        return encode(row, columns, cells, numbers, (inputs, label, image) -> {});
    }

    /** A file that is the model's one column under its name has no separator by which a layout could be detected. */
    private Optional<SeparatedTable> oneColumn(Source source, TextFile text) {
        if (names.size() != 1 || source.startsWith("[^\r\n]*[,;\t|]")) {
            return Optional.empty();
        }
        RowReader reader = new RowReader(text, '\t');
        return reader.rowAt(1)
                .filter(row -> Names.normalise(row.cells().get(0)).equalsIgnoreCase(names.get(0)))
                .map(row -> new SeparatedTable(reader, Header.of(row, true, 1, source.place()), List.of()));
    }

    private List<Column> numeric(List<Column> columns) {
        return IntStream.range(0, columns.size())
                .filter(i -> encoding.features().get(i).type() == ReadingOptions.ColumnType.NUMBER)
                .mapToObj(columns::get)
                .toList();
    }

    private Tensor encode(
            Row row, List<Column> columns, Cells cells, NumberParser numbers, DataFormat.InputVisitor visitor) {
        double[] values = new double[columns.size()];
        for (int i = 0; i < values.length; i++) {
            Feature feature = encoding.features().get(i);
            values[i] = cells.value(
                    row, columns.get(i), feature.type(), feature.dateOrder(), numbers, categories.get(i)::apply);
            visitor.value(i, values[i], row.cell(columns.get(i)));
        }
        return encoding.inputs(values, columns.get(0).file().line(row.line()));
    }

    private List<Column> columns(Header header) {
        List<Column> columns = new ArrayList<>();
        for (String name : names) {
            String cause = "there is no column " + Excerpt.of(name) + ", which the model was trained on";
            String wayOut = "Add it, with empty cells where its values are not known.";
            columns.add(header.find(name, "its name")
                    .orElseThrow(() -> header.place().refuse(cause, wayOut)));
        }
        return columns;
    }

    /** The new file's own options come before those that the training table was read with. */
    private Cells cells(ReadingOptions options) {
        JsonNode trained = encoding.document();
        Character decimal =
                trained.has("decimal") ? trained.get("decimal").asText().charAt(0) : null;
        List<String> missing = trained.has("missing") ? Encoding.texts(trained.get("missing")) : null;
        return new Cells(
                options.decimal() == null ? decimal : options.decimal(),
                options.missing() == null ? missing : options.missing());
    }
}
