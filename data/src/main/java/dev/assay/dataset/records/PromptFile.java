package dev.assay.dataset.records;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.OtherFormat;
import dev.assay.dataset.rows.Source;
import java.io.IOException;
import java.io.LineNumberReader;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;

/** Plain text in which each line that is not blank is a prompt. */
record PromptFile(Source source) implements RecordFile {
    static final String FIELD = "prompt";

    static boolean isNamed(Path file) {
        return Source.lowerCaseName(file).matches("(?s).*\\.txt(\\.gz)?");
    }

    /** Not by {@code readLine}, which would hold a line of any length. */
    @Override
    public void forEach(ObjLongConsumer<ObjectNode> visitor) {
        try (LineNumberReader reader =
                new LineNumberReader(OtherFormat.text(source, "plain text").open())) {
            StringBuilder line = new StringBuilder();
            long number = 1;
            int unit;
            do {
                unit = reader.read();
                if (unit < 0 || unit == '\n') {
                    if (!Names.unpad(line.toString()).isEmpty()) {
                        visitor.accept(RecordJson.MAPPER.createObjectNode().put(FIELD, line.toString()), number);
                    }
                    line.setLength(0);
                    number++;
                } else if (line.length() > DataLimits.RECORD_BYTES) {
                    throw RecordJson.tooLong(place(number));
                } else if (unit != '\ufeff') {
                    line.append((char) unit);
                }
            } while (unit >= 0);
        } catch (IOException e) {
            throw source.place().unreadable(e);
        }
    }

    @Override
    public Place place(long number) {
        return source.place().line(number);
    }
}
