package dev.assay.workflow.owner;

import dev.assay.crypto.Signature;
import dev.assay.workflow.verification.Commitment;

/**
 * What the owner found in an upload.
 *
 * @param detail what is wrong, in words; empty if nothing is
 * @param updateNorm the distance from the start weights, which is not finite if any value is not
 * @param draw the owner's signature over {@link Commitment#drawStatement}
 */
public record Inspection(Finding finding, String detail, double updateNorm, Signature draw) {
    public enum Finding {
        /** The upload is what the commitment says. */
        SOUND,
        /** The store does not have the bytes that the host signed for. That may be no fault of the host's. */
        MISSING,
        /** The bytes are those that the host signed for, and they break the protocol. */
        BREACH
    }
}
