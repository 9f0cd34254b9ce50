package dev.assay.compute.codec;

import dev.assay.executor.Codec;
import dev.assay.tensor.Half;
import java.nio.ByteBuffer;

/** Each value as the nearest IEEE 754 half. One that is too large for that becomes the largest half. */
final class HalfCodec implements Codec {
    private static final float LARGEST = 65_504;
    private static final int NAN = 0x7e00;

    @Override
    public int encodedBytes(int values) {
        return values * Short.BYTES;
    }

    @Override
    public void encode(float[] update, long seed, ByteBuffer encoded) {
        for (float value : update) {
            encoded.putShort((short)
                    (Float.isNaN(value)
                            ? NAN
                            : (value < 0 ? 0x8000 : 0) | magnitude(Math.min(LARGEST, Math.abs(value)))));
        }
    }

    @Override
    public void decode(ByteBuffer encoded, float[] update) {
        for (int i = 0; i < update.length; i++) {
            update[i] = Half.toFloat(encoded.getShort());
        }
    }

    /** A fraction that rounds up to the next power of two carries into the exponent by itself. */
    private static int magnitude(float size) {
        int exponent = Math.max(-14, Math.getExponent(size));
        return ((exponent + 14) << 10) + (int) Math.rint(Math.scalb(size, 10 - exponent));
    }
}
