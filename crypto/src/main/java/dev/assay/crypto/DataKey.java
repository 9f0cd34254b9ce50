package dev.assay.crypto;

import com.fasterxml.jackson.databind.util.ByteBufferBackedInputStream;
import com.fasterxml.jackson.databind.util.ByteBufferBackedOutputStream;
import com.google.crypto.tink.subtle.AesGcmHkdfStreaming;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;

/**
 * A secret key for bulk data. It encrypts with Tink's AES-256-GCM-HKDF streaming construction, whose segments are bound
 * to their position and to the end of the stream, so a cut, reordered or altered ciphertext fails.
 *
 * <p>It neither prints nor turns into JSON by itself: a caller has to ask for {@link #reveal}.
 */
public final class DataKey {
    static final int KEY_BYTES = 32;
    private static final byte FORMAT_VERSION = 1;
    private static final String NO_PURPOSE = "";

    // The JDK's AES-GCM is slow until it is compiled, which takes a number of calls, not of bytes.
    private static final int SEGMENT_BYTES = 4096;

    /** Enough of a ciphertext for {@link #fits}: the format, a segment, and a byte that shows whether more follow. */
    public static final int HEAD_BYTES = SEGMENT_BYTES + 2;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte[] bytes;

    DataKey(byte[] bytes) {
        this.bytes = bytes;
    }

    public static DataKey generate() {
        byte[] bytes = new byte[KEY_BYTES];
        RANDOM.nextBytes(bytes);
        return new DataKey(bytes);
    }

    /** The key that {@link #reveal} gave this text for. */
    public static DataKey fromRevealed(String hex) {
        Hex.require(hex, KEY_BYTES, "a data key");
        return new DataKey(Hex.decode(hex));
    }

    /** The secret as text, for a document that is itself about to be encrypted. */
    public String reveal() {
        return Hex.encode(bytes);
    }

    /** An upper bound on the size of the ciphertext for so many bytes. */
    public static long maxCiphertextBytes(long plaintextBytes) {
        return plaintextBytes + plaintextBytes / 128 + 128;
    }

    /** Returns a stream that encrypts into the given one. The ciphertext is whole once it is closed. */
    OutputStream encrypting(OutputStream ciphertext, String purpose) throws IOException {
        ciphertext.write(FORMAT_VERSION);
        try {
            return cipher().newEncryptingStream(ciphertext, associatedData(purpose));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has AES-GCM", e);
        }
    }

    /** Returns a stream of the plaintext. It gives no byte that is not authentic, and throws where the damage is. */
    InputStream decrypting(InputStream ciphertext, String purpose) throws IOException {
        int version = ciphertext.read();
        if (version != FORMAT_VERSION) {
            throw new IOException("the ciphertext has format " + version + ", not " + FORMAT_VERSION);
        }
        try {
            return cipher().newDecryptingStream(ciphertext, associatedData(purpose));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has AES-GCM", e);
        }
    }

    public byte[] encrypt(byte[] plaintext) {
        ByteBuffer ciphertext = ByteBuffer.allocate(Math.toIntExact(maxCiphertextBytes(plaintext.length)));
        encrypt(List.of(ByteBuffer.wrap(plaintext)), NO_PURPOSE, ciphertext);
        return Arrays.copyOf(ciphertext.array(), ciphertext.position());
    }

    /**
     * Encrypts the parts as one text, which then decrypts for this purpose and no other, whoever has the key.
     *
     * @param ciphertext is appended to, and needs room for {@link #maxCiphertextBytes}
     */
    public void encrypt(List<ByteBuffer> parts, String purpose, ByteBuffer ciphertext) {
        try {
            encrypt(parts, purpose, new ByteBufferBackedOutputStream(ciphertext));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same into a stream, which it closes. */
    public void encrypt(List<ByteBuffer> parts, String purpose, OutputStream ciphertext) throws IOException {
        try (OutputStream out = encrypting(ciphertext, purpose)) {
            for (ByteBuffer part : parts) {
                BufferStreams.write(part, out);
            }
        }
    }

    /** Returns the whole plaintext, or throws. */
    public byte[] decrypt(byte[] ciphertext) {
        ByteBuffer plaintext = decryptInPlace(ByteBuffer.wrap(ciphertext.clone()), NO_PURPOSE);
        return Arrays.copyOf(plaintext.array(), plaintext.remaining());
    }

    /** Overwrites the ciphertext, and returns a little-endian view of the whole plaintext, or throws. */
    public ByteBuffer decryptInPlace(ByteBuffer ciphertext, String purpose) {
        // A segment is read whole before any of it is given out, so the writing never overtakes the reading.
        ByteBuffer plaintext = ciphertext.slice();
        try (InputStream in = decrypting(new ByteBufferBackedInputStream(ciphertext.duplicate()), purpose)) {
            // The plaintext is the shorter, so this reads to the end, where a cut shows.
            BufferStreams.fill(plaintext, in);
            return plaintext.flip().slice().order(ByteOrder.LITTLE_ENDIAN);
        } catch (IOException e) {
            throw new CryptoException(
                    "the data is damaged, or was encrypted under another key or for another purpose", e);
        }
    }

    /** Whether a ciphertext that starts like this was made with this key and for this purpose. */
    public boolean fits(byte[] head, String purpose) {
        try (InputStream in = decrypting(new ByteArrayInputStream(head), purpose)) {
            return in.read() >= 0;
        } catch (IOException e) {
            return false;
        }
    }

    private static byte[] associatedData(String purpose) {
        byte[] text = purpose.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(1 + text.length)
                .put(FORMAT_VERSION)
                .put(text)
                .array();
    }

    byte[] bytes() {
        return bytes;
    }

    private AesGcmHkdfStreaming cipher() throws GeneralSecurityException {
        return new AesGcmHkdfStreaming(bytes, "HmacSha256", KEY_BYTES, SEGMENT_BYTES, 0);
    }

    @Override
    public String toString() {
        return "DataKey[secret]";
    }
}
