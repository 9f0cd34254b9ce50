package dev.assay.host;

import dev.assay.executor.drill.Drill;
import dev.assay.workflow.message.HostName;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What tells one host from another.
 *
 * @param folder holds its key and its checkpoints
 */
public record HostSettings(
        HostName name, Path folder, @Nullable Drill drill) {}
