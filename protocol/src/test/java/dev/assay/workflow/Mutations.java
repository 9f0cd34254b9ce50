package dev.assay.workflow;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Damaged copies of JSON documents. */
public final class Mutations {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final List<JsonNode> ODD_VALUES = List.of(
            NODES.nullNode(),
            NODES.booleanNode(true),
            NODES.numberNode(0),
            NODES.numberNode(-1),
            NODES.numberNode(0.5),
            NODES.numberNode(Integer.MAX_VALUE),
            NODES.numberNode(Long.MIN_VALUE),
            NODES.numberNode(BigInteger.TEN.pow(400)),
            NODES.numberNode(Double.NaN),
            NODES.numberNode(Double.POSITIVE_INFINITY),
            NODES.textNode(""),
            NODES.textNode("../x"),
            NODES.textNode("\033[2J\n"),
            NODES.textNode("f".repeat(5_000)),
            NODES.arrayNode(),
            NODES.arrayNode().addNull(),
            NODES.arrayNode().add(NODES.objectNode()),
            NODES.objectNode(),
            NODES.objectNode().putNull("\033[2J"));

    private Mutations() {}

    /** Every tree in which one place is removed or holds an odd value, then random ones with several changes. */
    public static List<JsonNode> trees(JsonNode tree, Random random, int randomOnes) {
        List<JsonNode> trees = new ArrayList<>();
        for (JsonPointer place : places(tree)) {
            trees.add(with(tree, place, NODES.missingNode()));
            ODD_VALUES.forEach(value -> trees.add(with(tree, place, value)));
        }
        for (int i = 0; i < randomOnes; i++) {
            JsonNode changed = tree;
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                JsonNode value = random.nextBoolean() ? pick(ODD_VALUES, random) : tree.at(pick(places(tree), random));
                changed = with(changed, pick(places(changed), random), value);
            }
            trees.add(changed);
        }
        return trees;
    }

    /** The bytes cut short, or with a bit flipped, a piece of syntax written in, or a stretch dropped or repeated. */
    public static byte[] bytes(byte[] bytes, Random random) {
        int at = random.nextInt(bytes.length);
        byte[] copy = bytes.clone();
        switch (random.nextInt(4)) {
            case 0 -> copy = Arrays.copyOf(bytes, at);
            case 1 -> copy[at] ^= (byte) (1 << random.nextInt(8));
            case 2 -> copy[at] = (byte) "{}[]\",:\\-e0\0".charAt(random.nextInt(12));
            default -> {
                int resume = random.nextInt(bytes.length);
                copy = Arrays.copyOf(bytes, at + bytes.length - resume);
                System.arraycopy(bytes, resume, copy, at, bytes.length - resume);
            }
        }
        return copy;
    }

    /** For each number and text, the tree with that one changed to a near value of the same form. */
    public static Map<JsonPointer, JsonNode> eachValueChanged(JsonNode tree) {
        Map<JsonPointer, JsonNode> trees = new LinkedHashMap<>();
        for (JsonPointer place : places(tree)) {
            JsonNode value = tree.at(place);
            if (value.isIntegralNumber()) {
                trees.put(place, with(tree, place, NODES.numberNode(value.asLong() + 1)));
            } else if (value.isNumber()
                    || List.of("NaN", "Infinity", "-Infinity").contains(value.asText())) {
                double near = Double.isFinite(value.asDouble()) ? Math.nextUp(value.asDouble()) : Double.MAX_VALUE;
                trees.put(place, with(tree, place, NODES.numberNode(near)));
            } else if (value.isTextual()) {
                String near = (value.asText().startsWith("0") ? "1" : "0")
                        + value.asText().substring(1);
                trees.put(place, with(tree, place, NODES.textNode(near)));
            }
        }
        return trees;
    }

    private static List<JsonPointer> places(JsonNode tree) {
        List<JsonPointer> places = new ArrayList<>(List.of(JsonPointer.empty()));
        for (int next = 0; next < places.size(); next++) {
            JsonPointer place = places.get(next);
            JsonNode node = tree.at(place);
            node.properties().forEach(property -> places.add(place.appendProperty(property.getKey())));
            for (int index = 0; node.isArray() && index < node.size(); index++) {
                places.add(place.appendIndex(index));
            }
        }
        return places;
    }

    /** A copy with this value at the place. A missing node removes the place. */
    private static JsonNode with(JsonNode tree, JsonPointer place, JsonNode value) {
        if (place.matches()) {
            return value;
        }
        JsonNode copy = tree.deepCopy();
        JsonNode parent = copy.at(place.head());
        if (parent instanceof ObjectNode object) {
            if (value.isMissingNode()) {
                object.remove(place.last().getMatchingProperty());
            } else {
                object.set(place.last().getMatchingProperty(), value);
            }
        } else if (value.isMissingNode()) {
            ((ArrayNode) parent).remove(place.last().getMatchingIndex());
        } else {
            ((ArrayNode) parent).set(place.last().getMatchingIndex(), value);
        }
        return copy;
    }

    private static <T> T pick(List<T> values, Random random) {
        return values.get(random.nextInt(values.size()));
    }
}
