package dev.assay.workflow.inference;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Sealed;

/**
 * What a machine made of one part.
 *
 * @param sha256 of the plaintext, which is what has to match
 * @param upload sealed to the owner, so that no other host can read it
 */
public record PartResult(Sha256 sha256, Sealed upload) {
    /** What an upload is sealed for. */
    public static final String PURPOSE = "prediction";

    public PartResult {
        requireNonNull(sha256, "sha256");
        requireNonNull(upload, "upload");
    }
}
