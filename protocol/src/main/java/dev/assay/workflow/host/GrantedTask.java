package dev.assay.workflow.host;

import dev.assay.workflow.blob.Sealed;

/** A task that reads blobs. */
public interface GrantedTask extends Leased {
    /** Sealed to the host, with the keys of all that the task reads. */
    Sealed grant();
}
