package dev.assay.crypto;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** An Ed25519 signature. The same identity always gives the same signature for the same statement. */
public record Signature(@JsonValue String hex) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Signature {
        Hex.require(hex, 64, "a signature");
    }

    public Sha256 sha256() {
        return Sha256.of(Hex.decode(hex));
    }
}
