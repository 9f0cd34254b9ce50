package dev.assay.crypto;

import java.security.MessageDigest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;

/** HMAC-SHA256 under a key that follows from an identity, so that every process with that identity agrees on a tag. */
public final class Authenticator {
    public static final int TAG_BYTES = 32;

    private final KeyParameter key;

    public Authenticator(Identity identity, String purpose) {
        this.key = new KeyParameter(identity.derive("assay/authenticator/1", purpose, TAG_BYTES));
    }

    public byte[] tag(Statement statement) {
        HMac mac = new HMac(new SHA256Digest());
        mac.init(key);
        byte[] message = statement.bytes();
        mac.update(message, 0, message.length);
        byte[] tag = new byte[TAG_BYTES];
        mac.doFinal(tag, 0);
        return tag;
    }

    /** Returns only if this is the statement's tag. */
    public void verify(Statement statement, byte[] tag) {
        if (!MessageDigest.isEqual(tag(statement), tag)) {
            throw new CryptoException("the tag is not valid");
        }
    }
}
