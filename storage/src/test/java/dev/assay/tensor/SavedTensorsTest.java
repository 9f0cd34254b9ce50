package dev.assay.tensor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.assay.executor.Tensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SavedTensorsTest {
    private static final String HEADER = """
            {"__metadata__": {"format": "pt"},
             "half": {"dtype": "F16", "shape": [4], "data_offsets": [8, 16]},
             "double": {"dtype": "F64", "shape": [], "data_offsets": [0, 8]},
             "brain": {"dtype": "BF16", "shape": [1, 1], "data_offsets": [16, 18]},
             "int": {"dtype": "I32", "shape": [1], "data_offsets": [18, 22]},
             "mask": {"dtype": "BOOL", "shape": [2], "data_offsets": [22, 24]},
             "none": {"dtype": "F32", "shape": [0], "data_offsets": [24, 24]}}
            """;
    private static final String VALUES = "000000000000f83f" + "003c00c10100ff7b" + "49c0" + "feffffff" + "0100";

    @Test
    void otherTypesAndMetadataAreReadInAnyOrder() {
        Safetensors.Contents saved = decode(file(HEADER));

        assertThat(saved.metadata()).isEqualTo(Map.of("format", "pt"));
        assertThat(saved.tensors().byName())
                .isEqualTo(Map.of(
                        "half", Tensor.ofFloats(List.of(4), 1, -2.5f, 0x1p-24f, 65_504),
                        "double", Tensor.ofFloats(List.of(), 1.5f),
                        "brain", Tensor.ofFloats(List.of(1, 1), -3.140625f),
                        "int", Tensor.ofLongs(List.of(1), -2),
                        "mask", Tensor.ofLongs(List.of(2), 1, 0),
                        "none", Tensor.ofFloats(List.of(0))));
    }

    @Test
    void fileOfAnotherKindIsNamedForWhatItIs() {
        byte[] whole = file(HEADER);

        assertRefused(Arrays.copyOf(whole, whole.length - 1), "cut short");
        assertRefused(Arrays.copyOf(whole, 30), "cut short");
        assertRefused(file(HEADER + "{}"), "header is damaged");
        assertRefused(new byte[0], "not a safetensors file");
        assertRefused("PK\3\4 archive/data.pkl".getBytes(UTF_8), "torch.save");
        assertRefused("version https://git-lfs.github.com/spec/v1".getBytes(UTF_8), "git lfs pull");
        assertRefused(file(HEADER.replace("BF16", "F8_E4M3")), "'brain' has the type 'F8_E4M3'");
        assertRefused(file(HEADER.replace("[1, 1]", "[65536, 65536]")), "'brain' is damaged");
        assertRefused(
                file(HEADER.replace("[0], \"data_offsets\": [24", "[6], \"data_offsets\": [0")), "'none' is damaged");
    }

    @Test
    void anyBytesGiveTensorsOrAClearRefusal() {
        Random random = new Random(1);
        String likely = "0123456789-,[]{}\"e.";
        for (int trial = 0; trial < 3_000; trial++) {
            byte[] bytes = file(HEADER);
            bytes[random.nextInt(bytes.length)] =
                    (byte) (random.nextBoolean() ? random.nextInt() : likely.charAt(random.nextInt(likely.length())));
            Throwable refusal = catchThrowable(() -> decode(bytes));
            if (refusal != null) {
                assertThat(refusal)
                        .isExactlyInstanceOf(IllegalArgumentException.class)
                        .hasMessageEndingWith(".");
            }
        }
    }

    private static void assertRefused(byte[] bytes, String words) {
        assertThatThrownBy(() -> decode(bytes))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(words);
    }

    private static Safetensors.Contents decode(byte[] bytes) {
        return Safetensors.parse(ByteBuffer.wrap(bytes), false);
    }

    private static byte[] file(String header) {
        byte[] json = header.getBytes(UTF_8);
        byte[] values = HexFormat.of().parseHex(VALUES);
        return ByteBuffer.allocate(Long.BYTES + json.length + values.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(json.length)
                .put(json)
                .put(values)
                .array();
    }
}
