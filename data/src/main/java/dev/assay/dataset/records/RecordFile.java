package dev.assay.dataset.records;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Place;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** A file whose rows are JSON objects, or can be read as such. */
interface RecordFile {
    /** Of a row before its fields are chosen and its escapes undone. Reading stops there. */
    int WRITTEN_BYTES = 8 * DataLimits.RECORD_BYTES;

    /** The reader that a file's name asks for. Any other name is a table's. */
    static RecordFile of(Path file, ReadingOptions options, FieldChoice choice, Consumer<String> notes) {
        if (ParquetFile.isNamed(file)) {
            return new ParquetFile(file, choice);
        }
        return JsonFile.isNamed(file) ? new JsonFile(file) : new CsvFile(file, options, choice, notes);
    }

    /** Visits each row in order, with its number. */
    void forEach(ObjLongConsumer<ObjectNode> visitor);

    /** Where the row of this number is. */
    Place place(long number);
}
