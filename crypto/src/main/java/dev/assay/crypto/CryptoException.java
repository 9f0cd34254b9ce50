package dev.assay.crypto;

/** A signature, a wrapped key or a ciphertext is not what it claims to be. */
public final class CryptoException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    CryptoException(String message) {
        super(message);
    }

    CryptoException(String message, Throwable cause) {
        super(message, cause);
    }
}
