package dev.assay.dataset.reading;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.encoding.EncodingDocument;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** A table of features and one label, in a text file. */
record TableSource(Path path) implements Source {
    @Override
    public List<Path> files() {
        return List.of(path);
    }

    @Override
    public StoredDataset read(Reading reading) {
        ReadingOptions options = reading.options();
        Table table = Table.withLabel(path, reading.label(), options);
        table.notes().forEach(reading::note);
        reading.noteIgnored(
                "tables",
                "label",
                "format",
                "charset",
                "separator",
                "decimal",
                "header",
                "columns",
                "drop",
                "types",
                "missing",
                "dateOrder");
        ColumnChoice choice = ColumnChoice.of(table.header(), reading);
        Cells cells = new Cells(table.place(), table.layout().separator(), options.decimal(), options.missing());
        TableSurvey survey = new TableSurvey(table, choice, cells, reading);
        List<ColumnParser> parsers = survey.features();
        Target target = survey.target();

        ByteBuffer stored = RowFile.buffer(parsers.size() * Double.BYTES + target.storedBytes());
        table.forEach(row -> {
            String label = survey.label(row);
            if (label != null) {
                stored.clear();
                parsers.forEach(parser -> stored.putDouble(parser.parse(row)));
                if (survey.labelsAreNumbers()) {
                    cells.observe(label, row.line(), choice.label());
                }
                target.store(label, stored);
                reading.append(stored.flip(), survey.labelledRows());
            }
        });
        if (reading.rows().rows() != survey.labelledRows()) {
            throw table.place().changed();
        }
        cells.requireSettled();

        List<Variable> variables =
                parsers.stream().map(parser -> parser.finish(reading)).toList();
        ObjectNode encoding = EncodingDocument.table(choice.label().name(), options);
        return TableEncoder.dataset(reading, variables, target, target.draw(reading.rows()), encoding)
                .withColumns(survey.columns());
    }
}
