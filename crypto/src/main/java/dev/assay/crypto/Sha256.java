package dev.assay.crypto;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A SHA-256 digest. */
public record Sha256(@JsonValue String hex) implements Comparable<Sha256> {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Sha256 {
        Hex.require(hex, 32, "a SHA-256 digest");
    }

    public static Sha256 of(byte[] bytes) {
        MessageDigest digest = newDigest();
        digest.update(bytes);
        return finish(digest);
    }

    /** Starts a digest for data that comes in parts; {@link #finish} ends it. */
    public static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    public static Sha256 finish(MessageDigest digest) {
        return new Sha256(Hex.encode(digest.digest()));
    }

    /** The first eight bytes as a big-endian number, for seeding a generator. */
    public long toSeed() {
        return HexFormat.fromHexDigitsToLong(hex, 0, 16);
    }

    /** The first digits, for people to read. */
    public String abbreviated() {
        return hex.substring(0, 12);
    }

    @Override
    public int compareTo(Sha256 other) {
        return hex.compareTo(other.hex);
    }

    @Override
    public String toString() {
        return hex;
    }
}
