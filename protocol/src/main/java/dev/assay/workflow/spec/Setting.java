package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.CaseFormat;
import dev.assay.executor.Spelling;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What stands at one place of a job, read by its rule. Every refusal names the place and what was found there. */
record Setting(String place, JsonNode given, Rule rule) {
    private static final Map<String, Long> MILLIS = Map.of("s", 1_000L, "m", 60_000L, "h", 3_600_000L);

    Setting {
        if (rule.schema().has("x-shortFor") && given.isValueNode() && !given.isNull()) {
            given = Json.MAPPER.createObjectNode().set(rule.get("x-shortFor").asText(), given);
        }
        rule = rule.formFor(given);
    }

    static Setting root(@Nullable JsonNode document, Rule rule) {
        return new Setting("", document == null ? MissingNode.getInstance() : document, rule).section();
    }

    Setting get(String key) {
        Setting child = new Setting(placeOf(key), given.path(key), rule.of(key));
        return rule.all("required").contains(key) ? child.required() : child;
    }

    boolean has(String key) {
        return given.hasNonNull(key);
    }

    /** A key without a value counts as absent. */
    boolean isGiven() {
        return !given.isMissingNode() && !given.isNull();
    }

    Setting required() {
        if (!isGiven()) {
            throw invalid("is missing." + wayOut());
        }
        return this;
    }

    /** Refuses anything but known keys with values. */
    Setting section() {
        for (Map.Entry<String, JsonNode> entry : value().properties()) {
            if (rule.get("additionalProperties").isBoolean() && !keys().contains(entry.getKey())) {
                throw new InvalidJobException(
                        placeOf(entry.getKey()), "unknown key. " + Spelling.suggest(entry.getKey(), keys()));
            }
        }
        return this;
    }

    /** Refuses the keys that a section of this type has no use for. */
    void refuseKeysNotFor(String type) {
        for (String key : keys()) {
            List<String> types = rule.of(key).all("x-types");
            if (has(key) && !types.isEmpty() && !types.contains(type)) {
                throw get(key).invalid("is no option of " + type + ". Remove it, or change the type.");
            }
        }
    }

    void refuseBeside(String key, String other) {
        if (has(key) && has(other)) {
            throw get(key).invalid("cannot stand beside " + other + ". Keep one of the two.");
        }
    }

    /** For a bound, {@code minimum} or {@code maximum}, that depends on another key. The default gives way to it. */
    Setting with(String keyword, long bound) {
        return new Setting(place, given, rule.with(keyword, bound));
    }

    /** What is given, once it is checked, or else the default. */
    JsonNode value() {
        return isGiven() ? checked() : rule.get("default");
    }

    <T> @Nullable T ifGiven(Function<Setting, T> read) {
        return isGiven() ? read.apply(this) : null;
    }

    String text() {
        if (isGiven() && checked().asText().isBlank()) {
            throw expected();
        }
        return value().asText();
    }

    <E extends Enum<E>> E choice(Class<E> type) {
        return Enum.valueOf(type, CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, text()));
    }

    boolean flag() {
        return value().asBoolean();
    }

    int whole() {
        return (int)
                Math.max(rule.bound("minimum", 0), Math.min(value().asInt(), rule.bound("maximum", Integer.MAX_VALUE)));
    }

    long longWhole() {
        if (!value().canConvertToLong()) {
            throw expected();
        }
        return value().asLong();
    }

    double number() {
        if (!Double.isFinite(value().asDouble())) {
            throw expected();
        }
        return value().asDouble();
    }

    /** For a default that depends on another key. */
    double numberOr(double fallback) {
        return isGiven() ? number() : fallback;
    }

    long millis() {
        String time = value().asText();
        long millis =
                Long.parseLong(time.replaceAll("\\D", "")) * MILLIS.getOrDefault(time.replaceAll("[\\d ]", ""), 1L);
        if (millis < rule.get("x-leastMillis").asLong()
                || millis > Duration.ofDays(30).toMillis()) {
            throw expected();
        }
        return millis;
    }

    List<String> texts() {
        return Rule.texts(value());
    }

    /** Reads what the CLI has packed. */
    <T> T packed(Class<T> type) {
        try {
            if (rule.all("required").stream().allMatch(this::has)) {
                return Json.MAPPER.convertValue(given, type);
            }
        } catch (IllegalArgumentException e) {
            // Jackson's words would not help, as nobody writes this by hand.
        }
        throw invalid("is damaged." + wayOut());
    }

    InvalidJobException expected() {
        String shown = Text.harmless(given.asText());
        if (given.isTextual() && rule.schema().has("enum") && !rule.schema().has("x-expected")) {
            return invalid("unknown value '" + shown + "'. " + Spelling.suggest(shown, rule.all("enum")) + wayOut());
        }
        return invalid("expected " + rule.words() + ", found "
                + switch (given.getNodeType()) {
                    case ARRAY -> "a list";
                    case OBJECT -> "keys with values";
                    case STRING -> "the text '" + shown + "'";
                    default -> shown;
                });
    }

    InvalidJobException invalid(String problem) {
        return new InvalidJobException(place, problem);
    }

    private JsonNode checked() {
        if (!rule.admits(given)) {
            throw expected();
        }
        if (given.isArray()) {
            given.forEach(item -> new Setting(place, item, new Rule(rule.get("items"))).checked());
        }
        return given;
    }

    private List<String> keys() {
        return rule.get("properties").propertyStream().map(Map.Entry::getKey).toList();
    }

    private String placeOf(String key) {
        return place.isEmpty() ? key : place + "." + key;
    }

    private String wayOut() {
        return rule.phrase(" %s", "x-wayOut");
    }
}
