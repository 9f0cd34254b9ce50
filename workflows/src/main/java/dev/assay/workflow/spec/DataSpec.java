package dev.assay.workflow.spec;

import dev.assay.workflow.blob.Sealed;
import org.jspecify.annotations.Nullable;

/** The rows. The CLI reads {@code path} and adds {@code packed}, which is all that the workflow uses. */
public record DataSpec(
        String path, @Nullable String label, @Nullable Sealed packed) {}
