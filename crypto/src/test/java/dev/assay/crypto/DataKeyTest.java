package dev.assay.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataKeyTest {
    // The format: a version byte and a header of 40, then segments with a tag of 16. Header and first segment fill
    // 4096.
    private static final int HEADER = 41;
    private static final int TAG = 16;
    private static final int SEGMENT = 4096;
    private static final int FIRST_PLAINTEXT = 4040;
    private static final int LATER_PLAINTEXT = 4080;

    private final DataKey key = DataKey.generate();
    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"0,1", "1,1", "4039,1", "4040,1", "4041,2", "4096,2", "8119,2", "8120,2", "8121,3", "1000000,246"})
    void roundTripsAtAndAroundSegmentEdges(int size, int segments) {
        byte[] plaintext = bytes(size);
        byte[] ciphertext = key.encrypt(plaintext);
        assertThat(ciphertext).hasSize(HEADER + size + TAG * segments);
        assertThat(DataKey.maxCiphertextBytes(size)).isGreaterThanOrEqualTo(ciphertext.length);
        assertThat(key.decrypt(ciphertext)).isEqualTo(plaintext);
    }

    @Test
    void streamsMayBeWrittenAndReadInPiecesOfAnySize() throws IOException {
        byte[] plaintext = bytes(50_000);
        var ciphertext = new ByteArrayOutputStream();
        try (OutputStream out = key.encrypting(ciphertext, "")) {
            int written = 0;
            while (written < plaintext.length) {
                int piece = Math.min(random.nextInt(6_000), plaintext.length - written);
                out.write(plaintext, written, piece);
                written += piece;
            }
        }
        var read = new ByteArrayOutputStream();
        readInPieces(ciphertext.toByteArray(), read);
        assertThat(read.toByteArray()).isEqualTo(plaintext);
    }

    @Test
    void samePlaintextNeverGivesTheSameCiphertext() {
        assertThat(key.encrypt(new byte[100])).isNotEqualTo(key.encrypt(new byte[100]));
    }

    @Test
    void everyCutFails() {
        byte[] ciphertext = key.encrypt(bytes(FIRST_PLAINTEXT + LATER_PLAINTEXT + 20));
        for (int length = 0; length < ciphertext.length; length++) {
            assertRefused(Arrays.copyOf(ciphertext, length));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4039, 4040, 4041, 8120})
    void appendedBytesFail(int size) {
        byte[] ciphertext = key.encrypt(bytes(size));
        for (int extra : new int[] {1, TAG, SEGMENT}) {
            assertRefused(Arrays.copyOf(ciphertext, ciphertext.length + extra));
        }
    }

    @Test
    void flippedBitFailsInEveryByte() {
        byte[] ciphertext = key.encrypt(bytes(FIRST_PLAINTEXT + 20));
        for (int position = 0; position < ciphertext.length; position++) {
            assertRefused(flipped(ciphertext, position));
        }
    }

    @Test
    void swappedRepeatedOrDroppedSegmentsFail() {
        byte[] plaintext = bytes(FIRST_PLAINTEXT + 3 * LATER_PLAINTEXT);
        byte[] ciphertext = key.encrypt(plaintext);
        assertThat(key.decrypt(rearranged(ciphertext, 1, 2, 3))).isEqualTo(plaintext);
        int[][] orders = {{2, 1, 3}, {1, 3, 2}, {1, 1, 3}, {1, 1, 2, 3}, {1, 2, 3, 3}, {1, 3}, {3}};
        for (int[] order : orders) {
            assertRefused(rearranged(ciphertext, order));
        }
    }

    @Test
    void segmentOfAnotherStreamUnderTheSameKeyFails() {
        byte[] plaintext = bytes(3 * SEGMENT);
        byte[] ciphertext = key.encrypt(plaintext);
        System.arraycopy(key.encrypt(plaintext), 1 + SEGMENT, ciphertext, 1 + SEGMENT, SEGMENT);
        assertRefused(ciphertext);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10_000})
    void anotherKeyFails(int size) {
        assertRefused(DataKey.generate().encrypt(bytes(size)));
    }

    @Test
    void readerGivesNoByteFromTheDamagedSegmentOn() {
        byte[] plaintext = bytes(5 * SEGMENT);
        byte[] ciphertext = key.encrypt(plaintext);
        for (int trial = 0; trial < 300; trial++) {
            int position = 1 + random.nextInt(ciphertext.length - 1);
            byte[] damaged = trial % 2 == 0 ? flipped(ciphertext, position) : Arrays.copyOf(ciphertext, position);
            int intactSegments = (position - 1) / SEGMENT;
            int authentic = intactSegments == 0 ? 0 : FIRST_PLAINTEXT + (intactSegments - 1) * LATER_PLAINTEXT;

            var read = new ByteArrayOutputStream();
            assertThatThrownBy(() -> readInPieces(damaged, read)).isInstanceOf(IOException.class);
            assertThat(read.size()).isLessThanOrEqualTo(authentic);
            assertThat(read.toByteArray()).isEqualTo(Arrays.copyOf(plaintext, read.size()));
        }
    }

    @Test
    void readerThatHasFailedKeepsFailing() throws IOException {
        byte[] damaged = flipped(key.encrypt(bytes(3 * SEGMENT)), 100);
        try (InputStream in = key.decrypting(new ByteArrayInputStream(damaged), "")) {
            assertThatThrownBy(in::read).isInstanceOf(IOException.class);
            assertThatThrownBy(in::read).isInstanceOf(IOException.class);
        }
    }

    @Test
    void keyShowsItselfOnlyWhenAsked() {
        assertThat(key).hasToString("DataKey[secret]");
        assertThat(DataKey.fromRevealed(key.reveal()).decrypt(key.encrypt(new byte[] {7})))
                .containsExactly(7);
    }

    @Test
    void malformedKeyIsRefusedWithoutBeingRepeated() {
        for (String text : List.of("ab".repeat(31), "ab".repeat(33), "AB".repeat(32), "xy".repeat(32))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> DataKey.fromRevealed(text))
                    .withMessageNotContaining(text);
        }
    }

    private void assertRefused(byte[] ciphertext) {
        assertThatThrownBy(() -> key.decrypt(ciphertext)).isInstanceOf(CryptoException.class);
    }

    private void readInPieces(byte[] ciphertext, ByteArrayOutputStream read) throws IOException {
        byte[] piece = new byte[1_000];
        try (InputStream in = key.decrypting(new ByteArrayInputStream(ciphertext), "")) {
            for (int count = 0; count >= 0; count = in.read(piece, 0, 1 + random.nextInt(piece.length))) {
                read.write(piece, 0, count);
            }
        }
    }

    /** The header and the first segment, then these segments. */
    private static byte[] rearranged(byte[] ciphertext, int... segments) {
        var out = new ByteArrayOutputStream();
        out.write(ciphertext, 0, 1 + SEGMENT);
        for (int segment : segments) {
            out.write(ciphertext, 1 + segment * SEGMENT, SEGMENT);
        }
        return out.toByteArray();
    }

    private byte[] flipped(byte[] bytes, int position) {
        byte[] copy = bytes.clone();
        copy[position] ^= (byte) (1 << random.nextInt(8));
        return copy;
    }

    private byte[] bytes(int size) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        return bytes;
    }
}
