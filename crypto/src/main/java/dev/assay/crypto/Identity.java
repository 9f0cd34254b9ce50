package dev.assay.crypto;

import java.security.SecureRandom;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.crypto.params.X25519PrivateKeyParameters;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** The secret keys of the owner or of one host. It never prints them; {@link KeyFile} stores them. */
public final class Identity {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Ed25519PrivateKeyParameters signing;
    private final X25519PrivateKeyParameters wrapping;
    private final AsymmetricCipherKeyPair wrappingPair;
    private final PublicIdentity publicIdentity;

    Identity(Ed25519PrivateKeyParameters signing, X25519PrivateKeyParameters wrapping) {
        this.signing = signing;
        this.wrapping = wrapping;
        this.wrappingPair = new AsymmetricCipherKeyPair(wrapping.generatePublicKey(), wrapping);
        this.publicIdentity = new PublicIdentity(
                Hex.encode(signing.generatePublicKey().getEncoded()),
                Hex.encode(wrapping.generatePublicKey().getEncoded()));
    }

    public static Identity generate() {
        return new Identity(new Ed25519PrivateKeyParameters(RANDOM), new X25519PrivateKeyParameters(RANDOM));
    }

    public PublicIdentity publicIdentity() {
        return publicIdentity;
    }

    public Signature sign(Statement statement) {
        byte[] message = statement.bytes();
        byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
        signing.sign(Ed25519.Algorithm.Ed25519, null, message, 0, message.length, signature, 0);
        return new Signature(Hex.encode(signature));
    }

    /** Unwraps a key that was wrapped to this identity for this purpose, and throws for any other. */
    public DataKey unwrap(WrappedKey wrapped, String purpose) {
        return KeyWrapping.unwrap(wrapped, wrappingPair, purpose);
    }

    /** The key under which this identity keeps data for itself. It is the same after a restart. */
    public DataKey ownKey(String purpose) {
        return new DataKey(derive("assay/own-key/1", purpose, DataKey.KEY_BYTES));
    }

    /** A secret for another use, by HKDF-SHA256. It gives away nothing of the signing key, or of any other such secret. */
    byte[] derive(String label, String purpose, int length) {
        var generator = new HKDFBytesGenerator(new SHA256Digest());
        generator.init(new HKDFParameters(
                signingSecret(), null, Statement.of(label).text(purpose).bytes()));
        byte[] secret = new byte[length];
        generator.generateBytes(secret, 0, length);
        return secret;
    }

    byte[] signingSecret() {
        return signing.getEncoded();
    }

    byte[] wrappingSecret() {
        return wrapping.getEncoded();
    }

    @Override
    public String toString() {
        return "Identity[" + publicIdentity.fingerprint().abbreviated() + "]";
    }
}
