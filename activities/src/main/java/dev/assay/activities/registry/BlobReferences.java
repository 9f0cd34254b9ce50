package dev.assay.activities.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Finds references to blobs by their shape, so that a new field or activity needs no change here. */
final class BlobReferences {
    private BlobReferences() {}

    /** The ids of all the blobs that a run names, whoever named them. */
    static Stream<String> ids(History history) {
        return history.getEventsList().stream()
                .flatMap(event -> in(event).stream())
                .map(named -> named.blob().id());
    }

    static List<Sealed> in(HistoryEvent event) {
        return payloads(event)
                .flatMap(BlobReferences::documents)
                .flatMap(BlobReferences::in)
                .toList();
    }

    static Stream<Sealed> in(JsonNode document) {
        if (document.has("blob") && document.has("key")) {
            try {
                return Stream.of(Json.MAPPER.convertValue(document, Sealed.class));
            } catch (IllegalArgumentException e) {
                return Stream.empty();
            }
        }

        return document.findParents("blob").stream()
                .filter(parent -> parent.has("key"))
                .flatMap(BlobReferences::in);
    }

    /** Those of the payloads that are JSON. */
    static Stream<JsonNode> documents(Payloads payloads) {
        return payloads.getPayloadsList().stream().flatMap(BlobReferences::document);
    }

    private static Stream<JsonNode> document(Payload payload) {
        try {
            return Stream.ofNullable(Json.MAPPER.readTree(payload.getData().toByteArray()));
        } catch (IOException e) {
            return Stream.empty();
        }
    }

    private static Stream<Payloads> payloads(HistoryEvent event) {
        // An event has one kind of attributes, and reads as empty for the others.
        return Stream.concat(
                Stream.of(
                        event.getWorkflowExecutionStartedEventAttributes().getInput(),
                        event.getWorkflowExecutionSignaledEventAttributes().getInput(),
                        event.getActivityTaskScheduledEventAttributes().getInput(),
                        event.getActivityTaskCompletedEventAttributes().getResult(),
                        event.getWorkflowExecutionCompletedEventAttributes().getResult()),
                event.getMarkerRecordedEventAttributes().getDetailsMap().values().stream());
    }
}
