package dev.assay.workflow.archive;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.RequestStatus;
import org.jspecify.annotations.Nullable;

/**
 * All that is kept of an ended request.
 *
 * @param history of its one run, a serialized Temporal {@code History} message; missing if that was deleted
 */
public record ArchivedRequest(
        RequestStatus result, @Nullable Sealed history) {}
