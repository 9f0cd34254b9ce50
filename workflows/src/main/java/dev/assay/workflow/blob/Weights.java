package dev.assay.workflow.blob;

import dev.assay.crypto.Sha256;

/**
 * A model's weights, sealed to the owner.
 *
 * @param sha256 of the plaintext, which is the very {@code model.safetensors} that a user gets
 */
public record Weights(Sealed sealed, Sha256 sha256) {}
