package dev.assay.workflow.chain;

import org.jspecify.annotations.Nullable;

/** The owner's EIP-712 signature that a job owes a payee so many credits in all. A later one replaces it. */
public record Cheque(long total, String signature) {
    public Cheque {
        requireSignature(signature);
    }

    static void requireSignature(@Nullable String signature) {
        if (signature == null || !signature.matches("0x[0-9a-f]{130}")) {
            throw new IllegalArgumentException("a signature is 0x and 130 hexadecimal digits");
        }
    }
}
