package dev.assay.compute.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.assay.crypto.Statement;
import dev.assay.executor.Codec;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.workflow.spec.CodecSpec;
import dev.assay.workflow.work.Coding;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CodecsTest {
    private static final Codecs CODECS = new Codecs(List.of());
    private static final Statement SEED = Statement.of("test");

    static List<CodecSpec> all() {
        return CODECS.names().stream()
                .map(name -> new CodecSpec(name, name.equals("topK") ? 0.05 : null))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("all")
    void buffersAndCountersTravelExactlyAndWhatDidNotMoveStays(CodecSpec spec) {
        UpdateCoder coder = CODECS.coder(new Coding(spec, List.of("variance")));
        Random random = new Random(1);
        for (int values : List.of(1, 7, 251, Codec.BLOCK + 3)) {
            Tensor frozen = gaussian(values, random);
            Tensor tied = gaussian(values, random);
            Tensor moved = gaussian(values, random);
            Tensors start = new Tensors(Map.of(
                    "a",
                    tied,
                    "b",
                    tied,
                    "frozen",
                    frozen,
                    "variance",
                    gaussian(9, random),
                    "count",
                    Tensor.ofLongs(List.of(), 1)));
            Tensors end = new Tensors(Map.of(
                    "a",
                    moved,
                    "b",
                    moved,
                    "frozen",
                    frozen,
                    "variance",
                    gaussian(9, random),
                    "count",
                    Tensor.ofLongs(List.of(), 5)));

            ByteBuffer encoded = coder.encode(start, end, SEED);
            Tensors read = coder.decode(start, encoded);

            assertThat(encoded).isEqualTo(coder.encode(start, end, SEED));
            assertThat(read.get("a")).isEqualTo(read.get("b")).isNotEqualTo(tied);
            List.of("frozen", "variance", "count")
                    .forEach(name -> assertThat(read.get(name)).isEqualTo(end.get(name)));
        }
    }

    @ParameterizedTest
    @CsvSource({"int8, 127, 3.9", "int4, 7, 7.5", "ternary, 1, 18"})
    void roundingIsWithinOneLevelAndRightOnAverage(String name, int steps, double shrinks) {
        float[] update = new float[20_000];
        Arrays.fill(update, -0.3f);
        IntStream.range(0, 200).forEach(group -> update[100 * group] = 1);

        float[] read = roundTrip(new CodecSpec(name, null), update);

        assertThat(read).containsExactly(update, within(1f / steps));
        assertThat(IntStream.range(0, update.length)
                        .mapToDouble(i -> read[i] - update[i])
                        .average()
                        .orElseThrow())
                .isCloseTo(0, within(0.015 / steps));
        assertThat(4.0
                        * update.length
                        / (double) coder(new CodecSpec(name, null)).encodedBytes(of(update)))
                .isGreaterThan(shrinks);
    }

    @Test
    void halvesAreThoseOfPyTorchAndSaturate() {
        ByteBuffer encoded = ByteBuffer.allocate(20);
        new HalfCodec()
                .encode(
                        new float[] {1, -2.5f, 0.1f, 65_504, 6e-8f, 2.9e-8f, 1e-5f, 2047.5f, 1 + 0x1p-11f, 1e9f},
                        0,
                        encoded);

        assertThat(encoded.flip().asCharBuffer().chars())
                .containsExactly(0x3c00, 0xc100, 0x2e66, 0x7bff, 0x1, 0x0, 0xa8, 0x6800, 0x3c00, 0x7bff);
    }

    @Test
    void topKKeepsTheLargestAndOfEqualsTheFirst() {
        assertThat(roundTrip(new CodecSpec("topK", 0.5), 1, -2, 2, 0.5f, -7, 2)).containsExactly(0, -2, 2, 0, -7, 0);
    }

    @ParameterizedTest
    @MethodSource("all")
    void divergedUpdateStaysDiverged(CodecSpec spec) {
        assertThat(roundTrip(spec, 1, Float.NaN, 2)[1]).isNaN();
    }

    @ParameterizedTest
    @MethodSource("all")
    void anyBytesAreReadOrRefused(CodecSpec spec) {
        UpdateCoder coder = coder(spec);
        Tensors start = of(new float[300]);
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            byte[] bytes = new byte[(int) coder.encodedBytes(start)];
            random.nextBytes(bytes);
            bytes[0] = 1;
            try {
                assertThat(coder.decode(start, ByteBuffer.wrap(bytes)).hasLayoutOf(start))
                        .isTrue();
            } catch (IllegalArgumentException refusal) {
                assertThat(refusal).hasMessage("the codec cannot read it");
            }
            assertThatThrownBy(() -> coder.decode(start, ByteBuffer.wrap(bytes, 0, bytes.length - 1)))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void wrongNameOrSettingSaysWhatIsRight() {
        assertThatThrownBy(() -> coder(new CodecSpec("topk", 0.1))).hasMessageContaining("Did you mean 'topK'");
        assertThatThrownBy(() -> coder(new CodecSpec("topK", null))).hasMessageContaining("{topK: 0.05}");
        assertThatThrownBy(() -> coder(new CodecSpec("int8", 3.0))).hasMessageContaining("takes no setting");
    }

    @Test
    void plugInAddsACodecButCannotReplaceOne() {
        assertThat(new Codecs(List.of(new Named("mine")))
                        .coder(new Coding(new CodecSpec("mine", null), List.of()))
                        .encodedBytes(of(1, 2)))
                .isEqualTo(5);
        assertThatThrownBy(() -> new Codecs(List.of(new Named("int8"))))
                .hasMessageContaining("two codecs are named 'int8'");
    }

    private record Named(String name) implements Codec.Provider {
        @Override
        public Codec create(OptionalDouble setting) {
            return new HalfCodec();
        }
    }

    private static float[] roundTrip(CodecSpec spec, float... update) {
        Tensors start = of(new float[update.length]);
        return coder(spec)
                .decode(start, coder(spec).encode(start, of(update), SEED))
                .get("w")
                .toFloats();
    }

    private static UpdateCoder coder(CodecSpec spec) {
        return CODECS.coder(new Coding(spec, List.of()));
    }

    private static Tensors of(float... values) {
        return new Tensors(Map.of("w", Tensor.ofFloats(List.of(values.length), values)));
    }

    private static Tensor gaussian(int count, Random random) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return Tensor.ofFloats(List.of(count), values);
    }
}
