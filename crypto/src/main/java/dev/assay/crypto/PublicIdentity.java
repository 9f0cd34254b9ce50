package dev.assay.crypto;

import org.bouncycastle.math.ec.rfc8032.Ed25519;

/**
 * The public half of an {@link Identity}.
 *
 * @param signingKey an Ed25519 public key
 * @param wrappingKey an X25519 public key
 */
public record PublicIdentity(String signingKey, String wrappingKey) {
    public PublicIdentity {
        Hex.require(signingKey, 32, "a signing key");
        Hex.require(wrappingKey, 32, "a wrapping key");
    }

    /** Returns only if this identity signed the statement. */
    public void verify(Statement statement, Signature signature) {
        byte[] message = statement.bytes();
        if (!Ed25519.verify(Hex.decode(signature.hex()), 0, Hex.decode(signingKey), 0, message, 0, message.length)) {
            throw new CryptoException("the signature is not valid");
        }
    }

    /** Wraps a key so that only this identity can unwrap it, and only by naming the same purpose. */
    public WrappedKey wrap(DataKey key, String purpose) {
        return KeyWrapping.wrap(key, Hex.decode(wrappingKey), purpose);
    }

    /** One value that stands for both keys. */
    public Sha256 fingerprint() {
        return Statement.of("assay/identity/1")
                .text(signingKey)
                .text(wrappingKey)
                .sha256();
    }
}
