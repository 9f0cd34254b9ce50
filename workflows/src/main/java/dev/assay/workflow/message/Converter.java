package dev.assay.workflow.message;

import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.common.converter.JacksonJsonPayloadConverter;
import io.temporal.common.converter.NullPayloadConverter;

/** How values become Temporal payloads. */
public final class Converter {
    /** Plain JSON only, so that the Temporal UI can show every payload and a host cannot pick another decoder. */
    public static final DataConverter JSON =
            new DefaultDataConverter(new NullPayloadConverter(), new JacksonJsonPayloadConverter(Json.MAPPER));

    private Converter() {}
}
