package dev.assay.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;

class TensorTest {
    @Test
    void valuesMustFillTheShapeExactly() {
        assertThat(Tensor.ofFloats(List.of(2, 3), new float[6]).elements()).isEqualTo(6);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Tensor.ofFloats(List.of(2, 3), new float[5]))
                .withMessage("20 bytes do not fill F32[2, 3]");
        assertThatIllegalArgumentException().isThrownBy(() -> Tensor.ofFloats(List.of(2, 3), new float[7]));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Tensor(DataType.I64, List.of(1), ByteBuffer.allocate(4)));
    }

    @Test
    void scalarHasOneElementAndAZeroSizeHasNone() {
        assertThat(Tensor.ofLongs(List.of(), 7).toLongs()).containsExactly(7);
        assertThat(Tensor.ofFloats(List.of(Integer.MAX_VALUE, Integer.MAX_VALUE, 0))
                        .elements())
                .isZero();
        assertThatIllegalArgumentException().isThrownBy(() -> Tensor.ofLongs(List.of()));
    }

    @Test
    void negativeSizesAreRefusedEvenWhereTheyCancel() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Tensor.ofFloats(List.of(-1, -2), 1, 2))
                .withMessageContaining("negative");
    }

    @Test
    void shapeWhoseProductWrapsAroundToZeroIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> Tensor.ofFloats(List.of(1 << 30)));
        assertThatIllegalArgumentException().isThrownBy(() -> Tensor.ofFloats(List.of(1 << 30, 1 << 30, 4)));
    }

    @Test
    void bytesAreLittleEndian() {
        assertThat(Tensor.ofFloats(List.of(1), 1).data()).isEqualTo(ByteBuffer.wrap(new byte[] {0, 0, -128, 63}));
        ByteBuffer middle = ByteBuffer.wrap(new byte[] {9, 2, 1, 0, 0, 0, 0, 0, 0, 9}, 1, 8);
        assertThat(new Tensor(DataType.I64, List.of(1), middle).toLongs()).containsExactly(258);
    }

    @Test
    void readingLeavesTheTensorAsItWas() {
        Tensor tensor = Tensor.ofFloats(List.of(2), 1, 2);
        assertThat(tensor.data().getFloat()).isEqualTo(1);
        tensor.toFloats()[0] = 9;
        assertThat(tensor.toFloats()).containsExactly(1, 2);
    }

    @Test
    void elementsAreNotReadAsAnotherType() {
        assertThatThrownBy(Tensor.ofFloats(List.of(2), 1, 2)::toLongs).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(Tensor.ofLongs(List.of(1), 1)::toFloats).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void equalityIsBitForBit() {
        assertThat(Tensor.ofFloats(List.of(2), Float.NaN, 0))
                .isEqualTo(Tensor.ofFloats(List.of(2), Float.NaN, 0))
                .hasSameHashCodeAs(Tensor.ofFloats(List.of(2), Float.NaN, 0))
                .isNotEqualTo(Tensor.ofFloats(List.of(2), Float.NaN, -0f))
                .isNotEqualTo(Tensor.ofFloats(List.of(1, 2), Float.NaN, 0));
        assertThat(Tensor.ofFloats(List.of(0))).isNotEqualTo(Tensor.ofLongs(List.of(0)));
    }

    @Test
    void valuesAreNeverPrinted() {
        assertThat(Tensor.ofFloats(List.of(1, 2), 7, 8)).hasToString("F32[1, 2]");
    }

    @Test
    void tensorsComeInTheOrderOfTheirNames() {
        Map<String, Tensor> byName = new LinkedHashMap<>();
        List.of("b", "a.2", "a.10").forEach(name -> byName.put(name, Tensor.ofFloats(List.of(), 1)));
        Tensors tensors = new Tensors(byName);
        byName.clear();
        assertThat(tensors.byName().keySet()).containsExactly("a.10", "a.2", "b");
        assertThatThrownBy(() -> tensors.get("c")).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void layoutIsNamesTypesAndShapesButNotValues() {
        Tensor pair = Tensor.ofFloats(List.of(2), 1, 2);
        Tensors layout = new Tensors(Map.of("w", pair));
        assertThat(new Tensors(Map.of("w", Tensor.ofFloats(List.of(2), 3, 4))).hasLayoutOf(layout))
                .isTrue();
        assertThat(List.of(
                        Tensors.EMPTY,
                        new Tensors(Map.of("v", pair)),
                        new Tensors(Map.of("v", pair, "w", pair)),
                        new Tensors(Map.of("w", Tensor.ofLongs(List.of(2), 1, 2))),
                        new Tensors(Map.of("w", Tensor.ofFloats(List.of(2, 1), 1, 2)))))
                .noneMatch(other -> other.hasLayoutOf(layout));
    }
}
