package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The part of a JSON Schema for one key. It knows the keywords that {@code docs/job-file.md} lists. */
record Rule(JsonNode schema) {
    static final Rule JOB = load("job.schema.json");

    static Rule load(String resource) {
        try {
            return new Rule(Json.MAPPER.readTree(Rule.class.getResourceAsStream(resource)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Rule of(String key) {
        JsonNode named = schema.path("properties").path(key);
        return new Rule(named.isObject() ? named : schema.required("additionalProperties"));
    }

    /** Of two forms, the first is for a plain value and the second for keys or a list. */
    Rule formFor(JsonNode value) {
        JsonNode form = schema.path("anyOf").path(value.isValueNode() && !value.isNull() ? 0 : 1);
        return form instanceof ObjectNode more
                ? new Rule(schema.<ObjectNode>deepCopy().setAll(more))
                : this;
    }

    Rule with(String keyword, long bound) {
        return new Rule(schema.<ObjectNode>deepCopy().put(keyword, bound));
    }

    JsonNode get(String keyword) {
        return schema.path(keyword);
    }

    List<String> all(String keyword) {
        return texts(get(keyword));
    }

    double bound(String keyword, double otherwise) {
        return get(keyword).asDouble(otherwise);
    }

    /** Whether the value fits, leaving aside what a list or a section holds. */
    boolean admits(JsonNode value) {
        String kind = value.getNodeType().name().toLowerCase(Locale.ROOT);
        List<String> types = all("type");
        // Then the bounds are for the one, and the pattern for the other.
        boolean numberOrWord = schema.has("minimum") && schema.has("pattern");
        return (types.isEmpty() || types.contains(kind) || (types.contains("integer") && value.isIntegralNumber()))
                && (!schema.has("enum") || all("enum").contains(value.asText()))
                && ((numberOrWord && !value.isTextual())
                        || all("pattern").stream().allMatch(value.asText()::matches))
                && (!schema.has("exclusiveMinimum") || value.asDouble() > bound("exclusiveMinimum", 0))
                && (!schema.has("exclusiveMaximum") || value.asDouble() < bound("exclusiveMaximum", 0))
                && ((numberOrWord && value.isTextual()) || isWithin(value.asDouble(), "minimum", "maximum"))
                && isWithin(value.asText().length(), "minLength", "maxLength")
                && isWithin(value.size(), "minItems", "maxItems")
                && isWithin(value.size(), "minProperties", "maxProperties");
    }

    /** What it admits, to follow the word "expected". */
    String words() {
        if (schema.has("x-expected")) {
            return get("x-expected").asText();
        }
        return switch (schema.has("type") ? all("type").get(0) : "enum") {
            case "enum" -> "one of " + String.join(", ", all("enum"));
            case "integer" -> "a whole number from " + get("minimum") + " to " + get("maximum");
            case "number" ->
                "a number" + phrase(" of %s or more", "minimum") + phrase(" above %s", "exclusiveMinimum")
                        + phrase(" and below %s", "exclusiveMaximum") + phrase(" and at most %s", "maximum");
            case "boolean" -> "true or false";
            case "object" -> "keys with values";
            default -> "some text";
        };
    }

    /** The keyword's value in these words, or nothing if the rule lacks it. */
    String phrase(String words, String keyword) {
        return schema.has(keyword) ? words.replace("%s", get(keyword).asText()) : "";
    }

    /** One value stands for a list of one. */
    static List<String> texts(JsonNode value) {
        Stream<JsonNode> items = value.isValueNode() ? Stream.of(value) : value.valueStream();
        return items.map(JsonNode::asText).toList();
    }

    private boolean isWithin(double measure, String least, String most) {
        // Negated, as a text such as "NaN" has a measure that is no number, and no bounds.
        return !(measure < bound(least, measure) || measure > bound(most, measure));
    }
}
