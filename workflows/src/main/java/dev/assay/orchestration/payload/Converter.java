package dev.assay.orchestration.payload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.message.FromHost;
import dev.assay.workflow.message.Json;
import io.temporal.api.common.v1.Payload;
import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.DataConverterException;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.common.converter.JacksonJsonPayloadConverter;
import io.temporal.common.converter.NullPayloadConverter;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** How values become Temporal payloads. */
public final class Converter {
    /** Plain JSON only, so that the Temporal UI can show every payload and a host cannot pick another decoder. */
    public static final DataConverter JSON = new DefaultDataConverter(new NullPayloadConverter(), new Unpadded())
            .withFailureConverter(new PlainFailures());

    private Converter() {}

    /** Decodes a part of a workflow's input that was passed on as a tree, and fails as the input itself would. */
    public static <T> @Nullable T read(@Nullable JsonNode tree, Class<T> type) {
        return JSON.fromPayload(JSON.toPayload(tree).orElseThrow(), type, type);
    }

    /** Refuses an answer that is padded. Accepted task after task, such answers would fill the job's history. */
    private static final class Unpadded extends JacksonJsonPayloadConverter {
        private static final int SLACK_BYTES = 1_024;

        Unpadded() {
            super(Json.MAPPER);
        }

        @Override
        public <T> T fromData(Payload content, Class<T> valueClass, Type valueType) {
            T value = super.fromData(content, valueClass, valueType);
            if (value instanceof FromHost && content.getSerializedSize() > 2 * Json.bytes(value).length + SLACK_BYTES) {
                throw new DataConverterException("the answer is much larger than what it says");
            }
            return value;
        }
    }
}
