package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.message.Json;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a dataset's files are read. Each component is named as its key under {@code data}, and null or empty leaves the
 * matter to detection.
 *
 * @param columns the only columns to learn from
 * @param missing what stands for a missing value, in place of the usual spellings
 * @param decimal a point or a comma; the other one then separates thousands
 * @param inputs the name of the NumPy array that holds the inputs
 * @param context the tokens in a row that is cut from a sequence
 * @param imageSize height and width
 * @param skipUnreadable whether images that cannot be read are left out
 */
public record ReadingOptions(
        @Nullable Task task,
        @Nullable Format format,
        @Nullable String charset,
        @Nullable Character separator,
        @Nullable Character decimal,
        @Nullable Boolean header,
        List<String> columns,
        List<String> drop,
        Map<String, ColumnType> types,
        @Nullable List<String> missing,
        @Nullable DateOrder dateOrder,
        @Nullable String inputs,
        @Nullable Boolean tokens,
        @Nullable Integer vocabulary,
        @Nullable Integer context,
        List<Integer> imageSize,
        @Nullable Integer channels,
        @Nullable Boolean skipUnreadable) {
    public static final List<String> KEYS = Arrays.stream(ReadingOptions.class.getRecordComponents())
            .map(RecordComponent::getName)
            .toList();
    public static final int DEFAULT_CONTEXT =
            Rule.JOB.of("data").of("context").get("default").asInt();
    public static final int LARGEST_VOCABULARY =
            Rule.JOB.of("data").of("vocabulary").get("maximum").asInt();
    public static final ReadingOptions DETECTED = new ReadingOptions(
            null, null, null, null, null, null, List.of(), List.of(), Map.of(), null, null, null, null, null, null,
            List.of(), null);

    /** Without {@code skipUnreadable}. */
    public ReadingOptions(
            @Nullable Task task,
            @Nullable Format format,
            @Nullable String charset,
            @Nullable Character separator,
            @Nullable Character decimal,
            @Nullable Boolean header,
            List<String> columns,
            List<String> drop,
            Map<String, ColumnType> types,
            @Nullable List<String> missing,
            @Nullable DateOrder dateOrder,
            @Nullable String inputs,
            @Nullable Boolean tokens,
            @Nullable Integer vocabulary,
            @Nullable Integer context,
            List<Integer> imageSize,
            @Nullable Integer channels) {
        this(
                task,
                format,
                charset,
                separator,
                decimal,
                header,
                columns,
                drop,
                types,
                missing,
                dateOrder,
                inputs,
                tokens,
                vocabulary,
                context,
                imageSize,
                channels,
                null);
    }

    /** What a model learns from the label. */
    public enum Task {
        CLASSIFICATION,
        REGRESSION
    }

    /** What a text file holds. */
    public enum Format {
        TABLE,
        TEXT,
        RECORDS
    }

    /** What a table's column holds. */
    public enum ColumnType {
        NUMBER,
        CATEGORY,
        DATE
    }

    /** The order of day, month and year in a date such as 01/02/03. */
    public enum DateOrder {
        DMY,
        MDY,
        YMD
    }

    /** How a value of one of these enums is written in a job. */
    public static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    public List<String> keysSet() {
        JsonNode tree = Json.MAPPER.valueToTree(this);
        return tree.properties().stream()
                .filter(entry ->
                        entry.getValue().isValueNode() || !entry.getValue().isEmpty())
                .map(Map.Entry::getKey)
                .toList();
    }
}
