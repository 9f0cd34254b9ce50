package dev.assay.cli.audit;

import dev.assay.workflow.message.Converter;
import io.temporal.api.common.v1.Payloads;
import io.temporal.common.converter.DataConverterException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One activity in a history.
 *
 * @param place where it stands, for people: its summary, its file and its event
 * @param queue empty for a local activity, which runs in the coordinator
 * @param result missing unless it completed
 */
record Call(
        String place,
        String id,
        String type,
        String queue,
        Payloads input,
        @Nullable Payloads result) {
    <T> T argument(int index, Class<T> valueType) {
        return decode(input, index, valueType)
                .orElseThrow(() -> new AuditException(place, "the input of " + type + " is malformed"));
    }

    /** The result, if there is one and it is well-formed. A host's need not be. */
    <T> Optional<T> answer(Class<T> valueType) {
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
