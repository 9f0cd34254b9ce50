package dev.assay.crypto;

import com.google.crypto.tink.subtle.AesGcmHkdfStreaming;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;

/**
 * A secret key for bulk data. It encrypts with Tink's AES-256-GCM-HKDF streaming construction, whose segments are bound
 * to their position and to the end of the stream, so a cut, reordered or altered ciphertext fails.
 *
 * <p>It neither prints nor turns into JSON by itself: a caller has to ask for {@link #reveal}.
 */
public final class DataKey {
    private static final int KEY_BYTES = 32;
    private static final byte FORMAT_VERSION = 1;
    private static final byte[] ASSOCIATED_DATA = {FORMAT_VERSION};

    // The JDK's AES-GCM is slow until it is compiled, which takes a number of calls, not of bytes.
    private static final int SEGMENT_BYTES = 4096;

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
    public OutputStream encrypting(OutputStream ciphertext) throws IOException {
        ciphertext.write(FORMAT_VERSION);
        try {
            return cipher().newEncryptingStream(ciphertext, ASSOCIATED_DATA);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has AES-GCM", e);
        }
    }

    /** Returns a stream of the plaintext. It gives no byte that is not authentic, and throws where the damage is. */
    public InputStream decrypting(InputStream ciphertext) throws IOException {
        int version = ciphertext.read();
        if (version != FORMAT_VERSION) {
            throw new IOException("the ciphertext has format " + version + ", not " + FORMAT_VERSION);
        }
        try {
            return cipher().newDecryptingStream(ciphertext, ASSOCIATED_DATA);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has AES-GCM", e);
        }
    }

    public byte[] encrypt(byte[] plaintext) {
        var ciphertext = new ByteArrayOutputStream(Math.toIntExact(maxCiphertextBytes(plaintext.length)));
        try (OutputStream out = encrypting(ciphertext)) {
            out.write(plaintext);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ciphertext.toByteArray();
    }

    /** Returns the whole plaintext, or throws. */
    public byte[] decrypt(byte[] ciphertext) {
        try (InputStream in = decrypting(new ByteArrayInputStream(ciphertext))) {
            byte[] plaintext = new byte[ciphertext.length];
            return Arrays.copyOf(plaintext, in.readNBytes(plaintext, 0, plaintext.length));
        } catch (IOException e) {
            throw new CryptoException("the data is damaged, or was encrypted under another key", e);
        }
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
