package dev.assay.tensor;

import dev.assay.executor.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The types of value that are read from other programs' safetensors files, under their names there. */
enum SavedType {
    F64(8, DataType.F32),
    F32(4, DataType.F32),
    F16(2, DataType.F32),
    BF16(2, DataType.F32),
    I64(8, DataType.I64),
    I32(4, DataType.I64),
    I16(2, DataType.I64),
    I8(1, DataType.I64),
    U8(1, DataType.I64),
    BOOL(1, DataType.I64);

    private final int bytes;
    private final DataType type;

    SavedType(int bytes, DataType type) {
        this.bytes = bytes;
        this.type = type;
    }

    int bytes() {
        return bytes;
    }

    /** The type that these values are trained as. */
    DataType type() {
        return type;
    }

    /** A copy of little-endian values as {@link #type}. Only {@code F64} loses anything. */
    ByteBuffer convert(ByteBuffer from) {
        ByteBuffer to =
                ByteBuffer.allocate(from.remaining() / bytes * type.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        while (from.hasRemaining()) {
            switch (this) {
                case F32, I64 -> to.put(from);
                case F64 -> to.putFloat((float) from.getDouble());
                case F16 -> to.putFloat(Half.toFloat(from.getShort()));
                case BF16 -> to.putInt(from.getShort() << 16);
                case I32 -> to.putLong(from.getInt());
                case I16 -> to.putLong(from.getShort());
                case I8 -> to.putLong(from.get());
                case U8, BOOL -> to.putLong(from.get() & 0xff);
            }
        }
        return to.flip();
    }
}
