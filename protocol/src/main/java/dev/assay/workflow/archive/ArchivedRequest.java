package dev.assay.workflow.archive;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.RequestStatus;

/**
 * All that is kept of an ended request.
 *
 * @param history of its one run, a serialized Temporal {@code History} message
 */
public record ArchivedRequest(RequestStatus result, Sealed history) {}
