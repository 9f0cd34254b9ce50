package dev.assay.workflow.archive;

import org.jspecify.annotations.Nullable;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.RequestStatus;

/**
 * All that is kept of an ended request.
 *
 * @param history of its one run, a serialized Temporal {@code History} message; missing if that was deleted
 */
public record ArchivedRequest(RequestStatus result, @Nullable Sealed history) {}
