package dev.assay.workflow.blob;

import dev.assay.crypto.Sha256;
import org.jspecify.annotations.Nullable;

/**
 * A model's weights, sealed to the owner.
 *
 * @param sha256 of the plaintext, which is the very {@code model.safetensors} that a user gets
 * @param outer the state of the outer optimizer that made them. It travels with them, so a rollback restores both.
 */
public record Weights(
        Sealed sealed, Sha256 sha256, @Nullable Sealed outer) {
    public Weights(Sealed sealed, Sha256 sha256) {
        this(sealed, sha256, null);
    }
}
