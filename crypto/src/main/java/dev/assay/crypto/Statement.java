package dev.assay.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/**
 * The bytes that are signed or hashed: a label that says what kind of statement this is, then its fields. Texts carry
 * their length and numbers have eight big-endian bytes, so statements of different kinds or values never collide.
 */
public final class Statement {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    private Statement() {}

    /** Starts a statement. The label names its kind and version, as in {@code assay/commitment/1}. */
    public static Statement of(String label) {
        return new Statement().text(label);
    }

    public Statement text(String value) {
        byte[] encoded = value.getBytes(UTF_8);
        number(encoded.length);
        bytes.writeBytes(encoded);
        return this;
    }

    public Statement number(long value) {
        bytes.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
        return this;
    }

    /** Adds the IEEE 754 bits of the value. Every NaN counts as the same one. */
    public Statement decimal(double value) {
        return number(Double.doubleToLongBits(value));
    }

    public Statement hash(Sha256 value) {
        return text(value.hex());
    }

    public Sha256 sha256() {
        return Sha256.of(bytes());
    }

    byte[] bytes() {
        return bytes.toByteArray();
    }
}
