package dev.assay.executor;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An immutable array of numbers, in row-major order and little-endian. */
public final class Tensor {
    private final DataType type;
    private final List<Integer> shape;
    private final ByteBuffer data;

    /** Takes over the buffer's remaining bytes without a copy, so the caller must not change them afterwards. */
    public Tensor(DataType type, List<Integer> shape, ByteBuffer data) {
        long expected = type.bytes();
        for (int size : shape) {
            if (size < 0) {
                throw new IllegalArgumentException("the shape " + shape + " has a negative size");
            }
            expected = Math.min(expected * size, Integer.MAX_VALUE + 1L);
        }
        if (expected != data.remaining()) {
            throw new IllegalArgumentException(data.remaining() + " bytes do not fill " + type + shape);
        }
        this.type = type;
        this.shape = List.copyOf(shape);
        this.data = data.slice();
    }

    public static Tensor ofFloats(List<Integer> shape, float... values) {
        ByteBuffer data = ByteBuffer.allocate(values.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        data.asFloatBuffer().put(values);
        return new Tensor(DataType.F32, shape, data);
    }

    public static Tensor ofLongs(List<Integer> shape, long... values) {
        ByteBuffer data = ByteBuffer.allocate(values.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        data.asLongBuffer().put(values);
        return new Tensor(DataType.I64, shape, data);
    }

    public DataType type() {
        return type;
    }

    public List<Integer> shape() {
        return shape;
    }

    public int elements() {
        return data.capacity() / type.bytes();
    }

    /** A view of the bytes, with a position of its own. It is not marked read-only, as that costs a copy to hash. */
    public ByteBuffer data() {
        return data.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** A copy of the elements of an {@code F32} tensor. */
    public float[] toFloats() {
        require(DataType.F32);
        float[] values = new float[elements()];
        data().asFloatBuffer().get(values);
        return values;
    }

    /** A copy of the elements of an {@code I64} tensor. */
    public long[] toLongs() {
        require(DataType.I64);
        long[] values = new long[elements()];
        data().asLongBuffer().get(values);
        return values;
    }

    private void require(DataType expected) {
        if (type != expected) {
            throw new IllegalStateException("this tensor is " + type + ", not " + expected);
        }
    }

    /** Whether both are the same bit for bit. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tensor that && type == that.type && shape.equals(that.shape) && data.equals(that.data);
    }

    @Override
    public int hashCode() {
        return Objects.hash(type, shape, data);
    }

    /** The type and shape, never the values. */
    @Override
    public String toString() {
        return type.name() + shape;
    }
}
