package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.assay.workflow.message.Json;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A value that takes the place of a job file's own.
 *
 * @param key such as {@code training.optimizer.learningRate} or {@code model.layers[0].linear}
 */
public record KeyOverride(String key, JsonNode value) {
    private static final Pattern KEY = Pattern.compile("[^.\\[\\]]+(\\.[^.\\[\\]]+|\\[\\d{1,6}])*");

    public KeyOverride {
        if (!KEY.matcher(key).matches()) {
            throw new InvalidJobException(key, "is no key. Write one like training.optimizer.learningRate.");
        }
    }

    /** Whether a mistake at this place of the job comes from here. */
    public boolean concerns(String place) {
        String own = dotted(key) + ".";
        String other = dotted(place) + ".";
        return own.startsWith(other) || other.startsWith(own);
    }

    /** Sections are made where they are missing, and one in its short form, such as {@code schedule: cosine}, stays. */
    public void applyTo(ObjectNode job) {
        put(job, Splitter.on('.').splitToList(dotted(key)), Rule.JOB.schema());
    }

    private JsonNode put(JsonNode present, List<String> names, JsonNode rule) {
        if (names.isEmpty()) {
            return value.deepCopy();
        }
        String name = names.get(0);
        List<String> rest = names.subList(1, names.size());
        if (present instanceof ArrayNode list) {
            Integer index = Ints.tryParse(name);
            if (index == null || !list.has(index)) {
                throw new InvalidJobException(key, "the list has items 0 to " + (list.size() - 1) + ", and no other.");
            }
            list.set(index, put(list.get(index), rest, MissingNode.getInstance()));
            return list;
        }
        ObjectNode section = present instanceof ObjectNode given ? given : Json.MAPPER.createObjectNode();
        if (present.isValueNode() && !present.isNull() && rule.has("x-shortFor")) {
            section.set(rule.get("x-shortFor").asText(), present);
        }
        JsonNode keys = (rule.has("anyOf") ? rule.get("anyOf").get(1) : rule).path("properties");
        return section.set(name, put(section.path(name), rest, keys.path(name)));
    }

    private static String dotted(String key) {
        return key.replace("]", "").replace('[', '.');
    }
}
