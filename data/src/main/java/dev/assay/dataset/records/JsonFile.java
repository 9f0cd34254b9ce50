package dev.assay.dataset.records;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.files.FileContent;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** JSON objects, one after the other or in an array. A row's number is the line on which it starts. */
record JsonFile(Path path) implements RecordFile {
    static boolean isNamed(Path file) {
        return Source.lowerCaseName(file).matches("(?s).*\\.(jsonl|ndjson|json)(\\.gz)?");
    }

    @Override
    public void forEach(ObjLongConsumer<ObjectNode> visitor) {
        try (MeteredBytes bytes = new MeteredBytes();
                JsonParser parser = RecordJson.MAPPER.createParser(bytes)) {
            for (ObjectNode row = next(parser, bytes); row != null; row = next(parser, bytes)) {
                visitor.accept(row, bytes.line);
            }
        } catch (IOException e) {
            throw RecordJson.malformed(place(1), e);
        }
    }

    @Override
    public Place place(long number) {
        return Place.of(path).line(number);
    }

    private @Nullable ObjectNode next(JsonParser parser, MeteredBytes bytes) {
        JsonToken token;
        try {
            do {
                token = parser.nextToken();
            } while (token == JsonToken.END_ARRAY
                    || (token == JsonToken.START_ARRAY
                            && parser.getParsingContext().getParent().inRoot()));
        } catch (IOException e) {
            throw RecordJson.malformed(place(parser.currentLocation().getLineNr()), e);
        }
        if (token == null) {
            return null;
        }
        bytes.startRow(parser.currentTokenLocation().getLineNr());
        if (token != JsonToken.START_OBJECT) {
            throw RecordJson.notAnObject(place(bytes.line), "the row is not an object with named fields");
        }
        try {
            return RecordJson.MAPPER.readTree(parser);
        } catch (IOException e) {
            // A line that is cut short fails on the next, so the place is where the record starts.
            throw RecordJson.malformed(place(bytes.line), e);
        }
    }

    /** Stops a row that never ends before the parser has it in memory. */
    private final class MeteredBytes extends ProxyInputStream {
        private long line = 1;
        private long rowBytes;

        MeteredBytes() {
            super(new FileContent(path));
        }

        void startRow(long start) {
            line = start;
            rowBytes = 0;
        }

        @Override
        protected void afterRead(int count) {
            rowBytes += count;
            if (rowBytes > WRITTEN_BYTES) {
                throw RecordJson.tooLong(place(line));
            }
        }
    }
}
