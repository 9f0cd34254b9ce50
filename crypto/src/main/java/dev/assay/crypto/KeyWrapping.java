package dev.assay.crypto;

import java.util.Arrays;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.hpke.HPKE;
import org.bouncycastle.crypto.params.X25519PublicKeyParameters;

/** HPKE (RFC 9180) in base mode with X25519, HKDF-SHA256 and AES-256-GCM. The purpose goes into its info string. */
final class KeyWrapping {
    private static final int ENCAPSULATION_BYTES = 32;
    private static final byte[] NOTHING = {};

    private KeyWrapping() {}

    static WrappedKey wrap(DataKey key, byte[] recipient, String purpose) {
        try {
            byte[][] sealed = suite().seal(
                            new X25519PublicKeyParameters(recipient),
                            info(purpose),
                            NOTHING,
                            key.bytes(),
                            null,
                            null,
                            null);
            return new WrappedKey(Hex.encode(sealed[1]) + Hex.encode(sealed[0]));
        } catch (InvalidCipherTextException | IllegalStateException e) {
            throw new CryptoException("nothing can be wrapped to this public key", e);
        }
    }

    static DataKey unwrap(WrappedKey wrapped, AsymmetricCipherKeyPair recipient, String purpose) {
        byte[] bytes = Hex.decode(wrapped.hex());
        byte[] encapsulation = Arrays.copyOf(bytes, ENCAPSULATION_BYTES);
        byte[] ciphertext = Arrays.copyOfRange(bytes, ENCAPSULATION_BYTES, bytes.length);
        try {
            return new DataKey(
                    suite().open(encapsulation, recipient, info(purpose), NOTHING, ciphertext, null, null, null));
        } catch (InvalidCipherTextException | IllegalStateException e) {
            throw new CryptoException("the key was not wrapped to this identity for this purpose", e);
        }
    }

    private static HPKE suite() {
        return new HPKE(HPKE.mode_base, HPKE.kem_X25519_SHA256, HPKE.kdf_HKDF_SHA256, HPKE.aead_AES_GCM256);
    }

    private static byte[] info(String purpose) {
        return Statement.of("assay/wrapped-key/1").text(purpose).bytes();
    }
}
