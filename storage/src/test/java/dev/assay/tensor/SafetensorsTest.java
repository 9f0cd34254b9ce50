package dev.assay.tensor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.assay.crypto.Sha256;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.workflow.verification.Boundary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SafetensorsTest {
    private static final Tensors TENSORS =
            new Tensors(Map.of("w", Tensor.ofFloats(List.of(1, 2), 1, -2), "n", Tensor.ofLongs(List.of(), 258)));
    private static final String N = "'n':{'dtype':'I64','shape':[],'data_offsets':[0,8]}";
    private static final String W = "'w':{'dtype':'F32','shape':[1,2],'data_offsets':[8,16]}";
    private static final String HEADER = "{" + N + "," + W + "}";
    private static final byte[] DATA = HexFormat.of().parseHex("0201000000000000" + "0000803f" + "000000c0");

    private final Random random = new Random(1);

    @Test
    void bytesAreThoseOfTheFormat() {
        assertThat(Safetensors.encode(TENSORS)).isEqualTo(file(HEADER, DATA));
        assertThat(Safetensors.decode(file(HEADER, DATA))).isEqualTo(TENSORS);
        assertThat(Safetensors.encode(Tensors.EMPTY)).isEqualTo(file("{}", new byte[0]));
    }

    @Test
    void anyTensorsRoundTripAndHashAsTheirBytes() {
        for (int trial = 0; trial < 300; trial++) {
            Tensors tensors = randomTensors();
            byte[] bytes = Safetensors.encode(tensors);
            assertThat(Safetensors.decode(bytes)).isEqualTo(tensors);
            assertThat(Safetensors.sha256(tensors)).isEqualTo(Sha256.of(bytes));
        }
    }

    static List<String> hostileHeaders() {
        return List.of(
                "",
                "null",
                "7",
                "[]",
                "{}",
                "{'n':null}",
                "{'n':[]}",
                "[".repeat(5_000),
                "\0\0\0{\177\177\177\177",
                HEADER + "{}",
                HEADER + " ".repeat(8),
                "{" + W + "," + N + "}",
                "{" + N + "," + N + "," + W + "}",
                "{" + N + ", " + W + "}",
                "{'__metadata__':{}," + N + "," + W + "}",
                HEADER.replace("F32", "F16"),
                HEADER.replace("'dtype':'F32',", ""),
                HEADER.replace("[1,2]", "[2,2]"),
                HEADER.replace("[1,2]", "[-1,-2]"),
                HEADER.replace("[1,2]", "[1,2.0]"),
                HEADER.replace("[1,2]", "[1,'2']"),
                HEADER.replace("[1,2]", "[null,2]"),
                HEADER.replace("[1,2]", "[1,4294967298]"),
                HEADER.replace("[1,2]", "[1073741826]"),
                HEADER.replace("[1,2]", "[1e999999999]"),
                HEADER.replace("[8,16]", "[0,8]"),
                HEADER.replace("[8,16]", "[16,8]"),
                HEADER.replace("[8,16]", "[-8,0]"),
                HEADER.replace("[8,16]", "[-2147483648,2147483647]"),
                HEADER.replace("[8,16]", "[8,2000000008]").replace("[1,2]", "[500000000]"));
    }

    @ParameterizedTest(name = "header {index}")
    @MethodSource("hostileHeaders")
    void headerThatIsNotCanonicalIsRefused(String header) {
        assertRefused(file(header, DATA));
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -1, 0, 1_000, Integer.MAX_VALUE, (1L << 32) + 112, Long.MAX_VALUE})
    void falseHeaderLengthIsRefused(long length) {
        byte[] bytes = file(HEADER, DATA);
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putLong(length);
        assertRefused(bytes);
    }

    @Test
    void everyCutAndAnAppendedByteAreRefused() {
        byte[] bytes = file(HEADER, DATA);
        IntStream.range(0, bytes.length).forEach(length -> assertRefused(Arrays.copyOf(bytes, length)));
        assertRefused(Arrays.copyOf(bytes, bytes.length + 1));
    }

    @Test
    void damagedBytesAreRefusedOrAreTheOneEncodingOfWhatTheyGive() {
        assertCanonicalOrRefused(
                () -> Safetensors.encode(randomTensors()), bytes -> Safetensors.encode(Safetensors.decode(bytes)));
    }

    @Test
    void damagedCheckpointIsRefusedOrIsTheOneEncodingOfWhatItGives() {
        assertCanonicalOrRefused(
                () -> encode(new Checkpoint(randomTensors(), randomTensors())), bytes -> encode(decode(bytes)));
    }

    @Test
    void checkpointIsOneFileThatKeepsWeightsAndStateApart() {
        Checkpoint state =
                new Checkpoint(new Tensors(Map.of("w", TENSORS.get("w"))), new Tensors(Map.of("w", TENSORS.get("n"))));
        byte[] bytes = file(HEADER.replace("'w'", "'weights/w'").replace("'n'", "'optimizer/w'"), DATA);
        assertThat(encode(state)).isEqualTo(bytes);
        assertThat(decode(bytes)).isEqualTo(state);
    }

    @Test
    void plainWeightsAreNoCheckpoint() {
        assertThatIllegalArgumentException().isThrownBy(() -> decode(file(HEADER, DATA)));
    }

    @Test
    void boundaryHashesWeightsAndStateAsFilesOfTheirOwn() {
        assertThat(Checkpoints.boundary(3, new Checkpoint(Tensors.EMPTY, TENSORS), 0.5))
                .isEqualTo(new Boundary(3, Sha256.of(file("{}", new byte[0])), Sha256.of(file(HEADER, DATA)), 0.5));
    }

    @Test
    void freshCheckpointIsTheStartThatTheWorkflowExpects() {
        Boundary start = Boundary.start(Sha256.of(file(HEADER, DATA)));
        assertThat(start.optimizer()).isEqualTo(Safetensors.sha256(Tensors.EMPTY));
        assertThat(Checkpoints.boundary(0, Checkpoint.fresh(TENSORS), 0)).isEqualTo(start);
    }

    private void assertCanonicalOrRefused(Supplier<byte[]> files, UnaryOperator<byte[]> decodeAndEncode) {
        int trials = 4_000;
        int refused = 0;
        for (int trial = 0; trial < trials; trial++) {
            byte[] bytes = files.get();
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                bytes[random.nextInt(bytes.length)] =
                        (byte) (random.nextBoolean() ? random.nextInt() : "{}[]\",:-e019\0".charAt(random.nextInt(13)));
            }
            try {
                assertThat(decodeAndEncode.apply(bytes)).isEqualTo(bytes);
            } catch (IllegalArgumentException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(trials / 2, trials - 50);
    }

    private Tensors randomTensors() {
        List<String> names = List.of("", "0.weight", "weights/", "größe", "a\"b\\\n", "😀");
        Map<String, Tensor> byName = new HashMap<>();
        for (int count = random.nextInt(4); count > 0; count--) {
            DataType type = random.nextBoolean() ? DataType.F32 : DataType.I64;
            List<Integer> shape = random.ints(random.nextInt(4), 0, 4).boxed().toList();
            byte[] data = new byte[shape.stream().reduce(type.bytes(), Math::multiplyExact)];
            random.nextBytes(data);
            byName.put(names.get(random.nextInt(names.size())), new Tensor(type, shape, ByteBuffer.wrap(data)));
        }
        return new Tensors(byName);
    }

    private static void assertRefused(byte[] bytes) {
        assertThatIllegalArgumentException().isThrownBy(() -> Safetensors.decode(bytes));
    }

    /** A file with this header, in which single quotes stand for double ones. */
    private static byte[] file(String header, byte[] data) {
        byte[] json = (header.replace('\'', '"') + " ".repeat(Math.floorMod(-header.length(), 8))).getBytes(UTF_8);
        return ByteBuffer.allocate(8 + json.length + data.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(json.length)
                .put(json)
                .put(data)
                .array();
    }

    private static byte[] encode(Checkpoint checkpoint) {
        return Safetensors.encode(Checkpoints.flatten(checkpoint));
    }

    private static Checkpoint decode(byte[] checkpoint) {
        return Checkpoints.decode(ByteBuffer.wrap(checkpoint));
    }
}
