package dev.assay.audit;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Words;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.common.v1.Payloads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares what a history recorded with what the workflow code computes, as JSON. */
final class Trees {
    /** Stands where the code has words. It is drawn anew, so that no record can hold it. */
    private static final TextNode ANY_WORDS = new TextNode(UUID.randomUUID().toString());

    private static final ObjectMapper WITHOUT_WORDS = Json.MAPPER
            .copy()
            .setAnnotationIntrospector(new JacksonAnnotationIntrospector() {
                @Override
                public Object findSerializer(Annotated member) {
                    return member.hasAnnotation(Words.class) ? new AnyWords() : super.findSerializer(member);
                }
            });

    private Trees() {}

    private static final class AnyWords extends JsonSerializer<Object> {
        @Override
        public void serialize(Object words, JsonGenerator json, SerializerProvider unused) throws IOException {
            json.writeString(ANY_WORDS.asText());
        }
    }

    /** What the code computed, with any record allowed to stand where it has {@link Words}. */
    static JsonNode facts(Object value) {
        return of(WITHOUT_WORDS.valueToTree(value));
    }

    /** A recorded status, with the defaults of the fields that later releases have added. */
    static JsonNode ofStatus(JsonNode recorded) {
        ObjectNode today = (ObjectNode) of(Json.MAPPER.convertValue(recorded, JobStatus.class));
        JsonNode verification = today.path("verification");
        today.setAll((ObjectNode) recorded);
        if (verification instanceof ObjectNode defaults && recorded.path("verification") instanceof ObjectNode stated) {
            today.set("verification", defaults.setAll(stated));
        }
        return today;
    }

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
        if (recorded.equals(computed) || (computed.equals(ANY_WORDS) && !recorded.isMissingNode())) {
            return Optional.empty();
        }
        Stream<Optional<String>> parts;
        if (recorded.isObject() && computed.isObject()) {
            parts = Stream.concat(computed.propertyStream(), recorded.propertyStream())
                    .map(Map.Entry::getKey)
                    .map(name -> difference(
                            path.isEmpty() ? name : path + "." + name, recorded.path(name), computed.path(name)));
        } else if (recorded.isArray() && computed.isArray()) {
            parts = IntStream.range(0, Math.max(recorded.size(), computed.size()))
                    .mapToObj(
                            index -> difference(path + "[" + index + "]", recorded.path(index), computed.path(index)));
        } else {
            return Optional.of(path + " is " + brief(recorded) + ", and should be " + brief(computed));
        }
        return parts.flatMap(Optional::stream).findFirst();
    }

    private static String brief(JsonNode value) {
        if (value.equals(ANY_WORDS)) {
            return "there";
        }
        String text = value.isMissingNode() ? "missing" : value.toString();
        return text.length() > 80 ? text.substring(0, 80) + "..." : text;
    }
}
