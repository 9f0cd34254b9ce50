package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.executor.Spelling;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One mapping of a job file, read key by key. Every refusal names its place and what was found there. */
final class Section {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h)");

    private final String path;
    private final JsonNode node;

    Section(String path, JsonNode node) {
        if (!node.isObject() && !node.isMissingNode() && !node.isNull()) {
            throw new InvalidJobException(path, "expected keys with values, found " + describe(node));
        }
        this.path = path;
        this.node = node;
    }

    /** Refuses any other key. */
    Section allowing(String... keys) {
        List<String> known = List.of(keys);
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
            if (!known.contains(entry.getKey())) {
                throw invalid(entry.getKey(), "unknown key. " + Spelling.suggest(entry.getKey(), known));
            }
        }
        return this;
    }

    Section section(String key) {
        return new Section(place(key), node.path(key));
    }

    /** A section that may be written as the value of its main key alone. */
    Section sectionOr(String key, String mainKey) {
        return has(key) && get(key).isValueNode()
                ? new Section(place(key), Json.MAPPER.createObjectNode().set(mainKey, get(key)))
                : section(key);
    }

    boolean has(String key) {
        return node.hasNonNull(key);
    }

    JsonNode get(String key) {
        return node.path(key);
    }

    /** Refuses the keys that this type of thing has no use for. */
    void refuse(String type, List<String> keys) {
        for (String key : keys) {
            if (has(key)) {
                throw invalid(key, "is no option of " + type + ". Remove it, or change the type.");
            }
        }
    }

    void require(String key, String wayOut) {
        if (!has(key)) {
            throw invalid(key, "is missing. " + wayOut);
        }
    }

    String text(String key, String fallback) {
        if (!has(key)) {
            return fallback;
        }
        // YAML reads a name such as 2024 as a number.
        if (!(get(key).isTextual() || get(key).isIntegralNumber())
                || get(key).asText().isBlank()) {
            throw expected(key, "some text");
        }
        return get(key).asText();
    }

    /** A list of names, without repeats. */
    List<String> names(String key, String what) {
        JsonNode list = get(key);
        if (!list.isArray() || !list.valueStream().allMatch(name -> name.isTextual() || name.isIntegralNumber())) {
            throw expected(key, what);
        }
        return list.valueStream().map(JsonNode::asText).distinct().toList();
    }

    String choice(String key, String fallback, String... choices) {
        String choice = text(key, fallback);
        if (!List.of(choices).contains(choice)) {
            throw invalid(
                    key,
                    "unknown value '" + Text.harmless(choice) + "'. " + Spelling.suggest(choice, List.of(choices)));
        }
        return choice;
    }

    int whole(String key, int fallback, int least, int most) {
        if (!has(key)) {
            return fallback;
        }
        JsonNode value = get(key);
        if (!value.isIntegralNumber() || !value.canConvertToInt() || value.asInt() < least || value.asInt() > most) {
            throw expected(key, "a whole number from " + least + " to " + most);
        }
        return value.asInt();
    }

    long anyWhole(String key, long fallback) {
        if (has(key) && !(get(key).isIntegralNumber() && get(key).canConvertToLong())) {
            throw expected(key, "a whole number of at most 18 digits");
        }
        return has(key) ? get(key).asLong() : fallback;
    }

    double number(String key, double fallback, Range range) {
        if (!has(key)) {
            return fallback;
        }
        double value = get(key).asDouble();
        if (!get(key).isNumber() || !Double.isFinite(value) || !range.holds.test(value)) {
            throw expected(key, "a number " + range.words);
        }
        return value;
    }

    long millis(String key, Duration fallback, Duration least) {
        if (!has(key)) {
            return fallback.toMillis();
        }
        Matcher parts = DURATION.matcher(get(key).asText());
        if (parts.matches()) {
            long amount = Long.parseLong(parts.group(1));
            Duration duration =
                    switch (parts.group(2)) {
                        case "ms" -> Duration.ofMillis(amount);
                        case "s" -> Duration.ofSeconds(amount);
                        case "m" -> Duration.ofMinutes(amount);
                        default -> Duration.ofHours(amount);
                    };
            if (duration.compareTo(least) >= 0 && duration.compareTo(Duration.ofDays(30)) <= 0) {
                return duration.toMillis();
            }
        }
        throw expected(key, "a time from " + least.toSeconds() + "s to 720h, such as 10s, 30m or 2h");
    }

    InvalidJobException expected(String key, String what) {
        return invalid(key, "expected " + what + ", found " + describe(get(key)));
    }

    InvalidJobException invalid(String key, String problem) {
        return new InvalidJobException(place(key), problem);
    }

    private String place(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }

    private static String describe(JsonNode value) {
        if (value.isContainerNode()) {
            return value.isArray() ? "a list" : "keys with values";
        }
        String shown = Text.harmless(value.asText());
        return value.isTextual() ? "the text '" + shown + "'" : shown;
    }

    /** The values that a number may take. */
    @SuppressWarnings("ImmutableEnumChecker") // The predicates hold no state.
    enum Range {
        POSITIVE("above 0", value -> value > 0),
        NOT_NEGATIVE("of 0 or more", value -> value >= 0),
        BELOW_ONE("from 0 up to, but not including, 1", value -> value >= 0 && value < 1),
        BELOW_HALF("above 0 and below 0.5", value -> value > 0 && value < 0.5),
        AT_LEAST_ONE("of 1 or more", value -> value >= 1),
        SHARE("above 0 and at most 1", value -> value > 0 && value <= 1);

        private final String words;
        private final DoublePredicate holds;

        Range(String words, DoublePredicate holds) {
            this.words = words;
            this.holds = holds;
        }
    }
}
