package dev.assay.workflow.chain;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** An account or a contract on an EVM chain, in lower case. */
public record Address(@JsonValue String hex) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Address {
        if (hex == null || !hex.matches("0x[0-9a-f]{40}")) {
            throw new IllegalArgumentException("an address is 0x and 40 hexadecimal digits");
        }
    }

    @Override
    public String toString() {
        return hex;
    }
}
