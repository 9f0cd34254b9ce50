package dev.assay.compute.codec;

import dev.assay.executor.Codec;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Keeps the largest share of each block exactly, each value after its position. Of equals, the first are kept. */
record TopKCodec(double share) implements Codec {
    @Override
    public int encodedBytes(int values) {
        return kept(values) * (Character.BYTES + Float.BYTES);
    }

    @Override
    public void encode(float[] update, long seed, ByteBuffer encoded) {
        int[] sizes = new int[update.length];
        Arrays.setAll(sizes, i -> size(update[i]));
        Arrays.sort(sizes);
        int kept = kept(update.length);
        int least = sizes[update.length - kept];
        int equals = 0;
        while (equals < kept && sizes[update.length - kept + equals] == least) {
            equals++;
        }
        for (int i = 0; i < update.length; i++) {
            if (size(update[i]) > least || (size(update[i]) == least && equals-- > 0)) {
                encoded.putChar((char) i).putInt(Float.floatToIntBits(update[i]));
            }
        }
    }

    @Override
    public void decode(ByteBuffer encoded, float[] update) {
        for (int left = kept(update.length); left > 0; left--) {
            int position = encoded.getChar();
            update[position] = encoded.getFloat();
        }
    }

    private int kept(int values) {
        return (int) Math.max(1, Math.round(share * values));
    }

    /** Sorts as the magnitude does, with not-a-number last. */
    private static int size(float value) {
        return Float.floatToIntBits(value) & Integer.MAX_VALUE;
    }
}
