package dev.assay.dataset.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.Fault;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The one spelling of a record, whatever saved it. */
final class RecordJson {
    /** Python writes NaN for a missing value. The JDK's own digits for a double depend on its version. */
    static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    private RecordJson() {}

    static boolean isMissing(JsonNode value) {
        return value.isNull() || value.isMissingNode() || (value.isDouble() && Double.isNaN(value.doubleValue()));
    }

    /**
     * Compact JSON in UTF-8, with the fields sorted by name. Inner objects keep their order, since a model may print them
     * into a prompt.
     */
    static byte[] encode(ObjectNode row, Supplier<Place> place) {
        prune(row, place);
        SortedMap<String, JsonNode> sorted = new TreeMap<>();
        row.properties().forEach(field -> sorted.put(field.getKey(), field.getValue()));
        ByteBuffer bytes;
        try {
            bytes = UTF_8.newEncoder()
                    .encode(CharBuffer.wrap(MAPPER.writeValueAsString(sorted).toCharArray()));
        } catch (CharacterCodingException e) {
            throw place.get()
                    .refuse(
                            "a text holds half of a surrogate pair, such as an emoji that was cut off",
                            "Remove or complete it.",
                            e);
        } catch (JsonProcessingException e) {
            throw malformed(place.get(), e);
        }
        if (bytes.limit() > DataLimits.RECORD_BYTES) {
            throw tooLong(place.get());
        }
        byte[] record = new byte[bytes.limit()];
        bytes.get(record);
        return record;
    }

    static InvalidDataException tooLong(Place place) {
        return place.refuse(
                Fault.LONG_RECORD,
                "the record is longer than the limit of " + (DataLimits.RECORD_BYTES >> 20) + " MiB",
                "Cut it into several records, or leave out a field with data.drop.");
    }

    static InvalidDataException malformed(Place place, IOException cause) {
        String detail = cause instanceof JsonProcessingException json ? json.getOriginalMessage() : cause.getMessage();
        return notAnObject(place, "the record is not valid JSON (" + Excerpt.of(String.valueOf(detail)) + ")");
    }

    static InvalidDataException notAnObject(Place place, String cause) {
        return place.refuse(
                Fault.NOT_A_RECORD, cause, "Write one JSON object on each line, or one array of objects, in UTF-8.");
    }

    /** Drops missing fields at any depth, since Parquet gives each object the fields of all the others. */
    private static void prune(JsonNode node, Supplier<Place> place) {
        if (node instanceof ObjectNode object) {
            object.removeIf(RecordJson::isMissing);
        } else if (node.isDouble() && !Double.isFinite(node.doubleValue())) {
            throw place.get()
                    .refuse(
                            Fault.NOT_A_NUMBER,
                            "it holds " + node.doubleValue() + ", which JSON has no number for",
                            "Correct it, or write null.");
        }
        node.forEach(child -> prune(child, place));
    }
}
