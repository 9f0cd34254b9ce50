package dev.assay.dataset.records;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.Source;
import dev.assay.dataset.table.TextCells;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** A table, each of whose cells is a field of text. */
record CsvFile(Path path, ReadingOptions options, FieldChoice choice, Consumer<String> notes) implements RecordFile {
    @Override
    public void forEach(ObjLongConsumer<ObjectNode> visitor) {
        TextCells table = new TextCells(Source.of(path, null, options, null), choice.named());

        boolean[] damaged = {false};
        table.forEach(name -> choice.keeps(name) || name.equals(choice.label()), (cells, line) -> {
            if (!damaged[0] && cells.values().stream().anyMatch(cell -> cell.indexOf('\ufffd') >= 0)) {
                damaged[0] = true;
                notes.accept(place(line).words()
                        + " holds U+FFFD, the mark of bytes that were not text. Check data.charset.");
            }
            ObjectNode row = RecordJson.MAPPER.createObjectNode();
            cells.forEach(row::put);
            visitor.accept(row, line);
        });
        table.notes().forEach(note -> notes.accept(Excerpt.of(path) + ": " + note));
    }

    @Override
    public Place place(long number) {
        return Place.of(path).line(number);
    }
}
