package dev.assay.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.assay.workflow.message.Json;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.common.v1.Payloads;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares what a history recorded with what the workflow code computes, as JSON. */
final class Trees {
    private Trees() {}

    /** The value as a reader of its JSON would see it, so that equal numbers have equal types. */
    static JsonNode of(@Nullable Object value) {
        return value == null ? Json.MAPPER.nullNode() : Json.parse(Json.bytes(value), JsonNode.class);
    }

    /** The payloads as a list. One that is not JSON is missing, and so equals nothing that was computed. */
    static JsonNode ofPayloads(Payloads payloads) {
        ArrayNode list = Json.MAPPER.createArrayNode();
        for (Payload payload : payloads.getPayloadsList()) {
            try {
                list.add(
                        payload.getData().isEmpty()
                                ? list.nullNode()
                                : Json.parse(payload.getData().toByteArray(), JsonNode.class));
            } catch (UncheckedIOException e) {
                list.add(MissingNode.getInstance());
            }
        }
        return list;
    }

    /** Throws, naming the first field in which the record differs. */
    static void requireSame(String place, String what, JsonNode recorded, JsonNode computed) {
        difference("", recorded, computed).ifPresent(found -> {
            throw new AuditException(place, what + " does not follow from the records before it: " + found);
        });
    }

    private static Optional<String> difference(String path, JsonNode recorded, JsonNode computed) {
        if (recorded.equals(computed)) {
            return Optional.empty();
        }
        Stream<Optional<String>> parts = Stream.empty();
        if (recorded.isObject() && computed.isObject()) {
            parts = Stream.concat(computed.propertyStream(), recorded.propertyStream())
                    .map(Map.Entry::getKey)
                    .map(name -> difference(
                            path.isEmpty() ? name : path + "." + name, recorded.path(name), computed.path(name)));
        } else if (recorded.isArray() && computed.isArray()) {
            parts = IntStream.range(0, Math.max(recorded.size(), computed.size()))
                    .mapToObj(
                            index -> difference(path + "[" + index + "]", recorded.path(index), computed.path(index)));
        }
        return parts.flatMap(Optional::stream)
                .findFirst()
                .or(() -> Optional.of(path + " is " + brief(recorded) + ", and should be " + brief(computed)));
    }

    private static String brief(JsonNode value) {
        String text = value.isMissingNode() ? "missing" : value.toString();
        return text.length() > 80 ? text.substring(0, 80) + "..." : text;
    }
}
