package dev.assay.compute.codec;

import dev.assay.executor.Codec;
import java.nio.ByteBuffer;
import java.util.Random;

/**
 * Rounds each value to one of a few evenly spaced levels, up or down at random so that it is right on average. A group
 * of values shares a scale, which is its largest magnitude, and several values are the digits of one byte.
 *
 * @param steps the levels above zero; there are as many below
 */
record Quantiser(int steps, int perByte, int group) implements Codec {
    static final Quantiser INT8 = new Quantiser(127, 1, 256);
    static final Quantiser INT4 = new Quantiser(7, 2, 128);
    static final Quantiser TERNARY = new Quantiser(1, 5, 250);

    @Override
    public int encodedBytes(int values) {
        return (values + group - 1) / group * Float.BYTES + (values + perByte - 1) / perByte;
    }

    @Override
    public void encode(float[] update, long seed, ByteBuffer encoded) {
        // The algorithm of this generator is part of Java's specification.
        Random random = new Random(seed);
        for (int from = 0; from < update.length; from += group) {
            int to = Math.min(update.length, from + group);
            float scale = 0;
            for (int i = from; i < to; i++) {
                scale = Math.max(scale, Math.abs(update[i]));
            }
            encoded.putInt(Float.floatToIntBits(scale));
            for (int first = from; first < to; first += perByte) {
                int digits = 0;
                for (int i = Math.min(to, first + perByte) - 1; i >= first; i--) {
                    // Not a number, as in a group of zeros, is cast to level 0.
                    int level = (int) Math.floor((double) update[i] / scale * steps + random.nextFloat());
                    digits = digits * levels() + level + steps;
                }
                encoded.put((byte) digits);
            }
        }
    }

    @Override
    public void decode(ByteBuffer encoded, float[] update) {
        for (int from = 0; from < update.length; from += group) {
            int to = Math.min(update.length, from + group);
            double step = (double) encoded.getFloat() / steps;
            for (int first = from; first < to; first += perByte) {
                int digits = encoded.get() & 0xff;
                for (int i = first; i < Math.min(to, first + perByte); i++) {
                    update[i] = (float) (step * (digits % levels() - steps));
                    digits /= levels();
                }
            }
        }
    }

    private int levels() {
        return 2 * steps + 1;
    }
}
