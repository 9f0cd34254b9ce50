package dev.assay.dataset.records;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.OtherFormat;
import dev.assay.dataset.rows.Source;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;

/** Plain text in which each line that is not blank is a prompt. */
record PromptFile(Source source) implements RecordFile {
    static final String FIELD = "prompt";

    static boolean isNamed(Path file) {
        return Source.lowerCaseName(file).matches("(?s).*\\.txt(\\.gz)?");
    }

    @Override
    public void forEach(ObjLongConsumer<ObjectNode> visitor) {
        OtherFormat.text(source, "plain text")
                .forEachLine(DataLimits.RECORD_BYTES, RecordJson::tooLong, (line, number) -> {
                    if (!Names.unpad(line).isEmpty()) {
                        visitor.accept(RecordJson.MAPPER.createObjectNode().put(FIELD, line), number);
                    }
                });
    }

    @Override
    public Place place(long number) {
        return source.place().line(number);
    }
}
