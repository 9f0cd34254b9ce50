package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import dev.assay.workflow.spec.ReadingOptions.Format;
import dev.assay.workflow.spec.ReadingOptions.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the keys of {@code data} that say how its files are read. */
final class ReadingParser {

    private static final int LONGEST_CONTEXT = 1 << 16;
    private static final int LONGEST_SIDE = 1024;

    private final Section data;

    private ReadingParser(Section data) {
        this.data = data;
    }

    static ReadingOptions parse(Section data) {
        return new ReadingParser(data).options();
    }

    private ReadingOptions options() {
        if (data.has("columns") && data.has("drop")) {
            throw data.invalid("drop", "cannot be used with data.columns. Name the columns to keep, or those to drop.");
        }
        return new ReadingOptions(
                choice(data, "task", Task.class),
                choice(data, "format", Format.class),
                text("charset"),
                separator(),
                decimal(),
                flag("header"),
                texts("columns"),
                texts("drop"),
                types(),
                data.has("missing") ? texts("missing") : null,
                choice(data, "dateOrder", DateOrder.class),
                text("inputs"),
                flag("tokens"),
                whole("vocabulary", 2, ReadingOptions.LARGEST_VOCABULARY),
                whole("context", 1, LONGEST_CONTEXT),
                imageSize(),
                channels());
    }

    private static <E extends Enum<E>> @Nullable E choice(Section section, String key, Class<E> type) {
        if (!section.has(key)) {
            return null;
        }
        String[] words = EnumSet.allOf(type).stream().map(ReadingOptions::word).toArray(String[]::new);
        return Enum.valueOf(type, section.choice(key, "", words).toUpperCase(Locale.ROOT));
    }

    private @Nullable String text(String key) {
        return data.has(key) ? data.text(key, "") : null;
    }

    private @Nullable Integer whole(String key, int least, int most) {
        return data.has(key) ? data.whole(key, least, least, most) : null;
    }

    private @Nullable Boolean flag(String key) {
        if (data.has(key) && !data.get(key).isBoolean()) {
            throw data.expected(key, "true or false");
        }
        return data.has(key) ? data.get(key).asBoolean() : null;
    }

    private @Nullable Character separator() {
        if (!data.has("separator")) {
            return null;
        }
        String text = data.get("separator").asText();
        if (text.equals("tab") || text.equals("\\t")) {
            return '\t';
        }
        if (!text.matches("[\\t\\p{Punct}&&[^\"]]")) {
            throw data.expected("separator", "tab, or one punctuation mark in quotes, such as ';'");
        }
        return text.charAt(0);
    }

    private @Nullable Character decimal() {
        if (!data.has("decimal")) {
            return null;
        }
        return switch (data.get("decimal").asText()) {
            case "point", "." -> '.';
            case "comma", "," -> ',';
            default -> throw data.expected("decimal", "point or comma");
        };
    }

    /** One value stands for a list of one. */
    private List<String> texts(String key) {
        if (!data.has(key)) {
            return List.of();
        }
        JsonNode value = data.get(key);
        List<String> texts = new ArrayList<>();
        for (JsonNode item : value.isArray() ? value : List.of(value)) {
            if (!item.isTextual() && !item.isNumber()) {
                throw data.expected(key, "a list of texts, with quotes around any such as 'no' or 'null'");
            }
            texts.add(item.asText());
        }
        return List.copyOf(texts);
    }

    private Map<String, ColumnType> types() {
        Section section = data.section("types");
        Map<String, ColumnType> types = new TreeMap<>();
        for (Map.Entry<String, JsonNode> entry : data.get("types").properties()) {
            ColumnType type = choice(section, entry.getKey(), ColumnType.class);
            if (type == null) {
                throw section.expected(entry.getKey(), "number, category or date");
            }
            types.put(entry.getKey(), type);
        }
        return Collections.unmodifiableMap(types);
    }

    private List<Integer> imageSize() {
        if (!data.has("imageSize")) {
            return List.of();
        }
        JsonNode value = data.get("imageSize");
        List<JsonNode> sides =
                value.isArray() && value.size() == 2 ? List.of(value.get(0), value.get(1)) : List.of(value, value);
        if (!sides.stream().allMatch(side -> side.isInt() && side.asInt() >= 1 && side.asInt() <= LONGEST_SIDE)) {
            throw data.expected("imageSize", "one side or [height, width], each from 1 to " + LONGEST_SIDE);
        }
        return sides.stream().map(JsonNode::asInt).toList();
    }

    private @Nullable Integer channels() {
        if (data.has("channels")
                && !List.of("1", "3").contains(data.get("channels").toString())) {
            throw data.expected("channels", "1 for grey or 3 for colour");
        }
        return whole("channels", 1, 3);
    }
}
