package dev.assay.workflow.spec;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How updates are compressed. The codec itself checks its setting, when the job is fitted to its data.
 *
 * @param setting the number after the name, as in {@code {topK: 0.05}}
 */
public record CodecSpec(String name, @Nullable Double setting) {
    /** As a job file gives it. */
    Object inJobFile() {
        return setting == null ? name : Map.of(name, setting);
    }
}
