package dev.assay.audit;

import dev.assay.orchestration.payload.Converter;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.verification.Conviction;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.common.converter.DataConverterException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One activity in a history.
 *
 * @param place where it stands, for people: its summary, its file and its event
 * @param queue empty for a local activity, which runs in the coordinator
 * @param result missing unless it completed
 * @param opening the event that scheduled it, or the marker of a local activity
 * @param closing the event in which it completed, failed, timed out or was cancelled, if it has one
 */
public record ActivityCall(
        String place,
        String id,
        String type,
        String queue,
        Payloads input,
        @Nullable Payloads result,
        HistoryEvent opening,
        @Nullable HistoryEvent closing) {
    /** What the Temporal UI shows beside it. */
    public String summary() {
        return summaryOf(opening);
    }

    static String summaryOf(HistoryEvent event) {
        Payloads summary = Payloads.newBuilder()
                .addPayloads(event.getUserMetadata().getSummary())
                .build();
        return Trees.ofPayloads(summary).path(0).asText("");
    }

    /** A job convicts a host at most once. */
    public boolean bans(HostName host) {
        return type.equals("Ban") && argument(1, Conviction.class).host().equals(host);
    }

    public <T> T argument(int index, Class<T> valueType) {
        return decode(input, index, valueType)
                .orElseThrow(() -> new AuditException(place, "the input of " + type + " is malformed"));
    }

    /** The result, if there is one and it is well-formed. A host's need not be. */
    public <T> Optional<T> answer(Class<T> valueType) {
        return result == null ? Optional.empty() : decode(result, 0, valueType);
    }

    private static <T> Optional<T> decode(Payloads payloads, int index, Class<T> valueType) {
        try {
            return Optional.ofNullable(Converter.JSON.fromPayloads(index, Optional.of(payloads), valueType, valueType));
        } catch (DataConverterException e) {
            return Optional.empty();
        }
    }
}
