package dev.assay.crypto;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** A {@link DataKey} that one identity alone can unwrap: HPKE's encapsulated key, then its ciphertext. */
public record WrappedKey(@JsonValue String hex) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public WrappedKey {
        Hex.require(hex, 80, "a wrapped key");
    }
}
