package dev.assay.workflow.blob;

import dev.assay.crypto.Sha256;
import org.jspecify.annotations.Nullable;

/**
 * A model's weights, sealed to the owner.
 *
 * @param sha256 of the plaintext, which is the very {@code model.safetensors} that a user gets
 * @param outer the state of the outer optimizer that made them. It travels with them, so a rollback restores both.
 * @param kept the table of the shards' optimizer states that go with them, where the job keeps those
 * @param change what makes them from the round before, where {@code aggregate.codec} has encoded that
 */
public record Weights(
        Sealed sealed,
        Sha256 sha256,
        @Nullable Sealed outer,
        @Nullable Sealed kept,
        @Nullable Sealed change) {
    public Weights(Sealed sealed, Sha256 sha256) {
        this(sealed, sha256, null);
    }

    public Weights(Sealed sealed, Sha256 sha256, @Nullable Sealed outer) {
        this(sealed, sha256, outer, null, null);
    }

    public Weights withKept(@Nullable Sealed states) {
        return new Weights(sealed, sha256, outer, states, change);
    }

    public Weights withChange(@Nullable Sealed encoded) {
        return new Weights(sealed, sha256, outer, kept, encoded);
    }
}
