package dev.assay.executor;

import java.nio.ByteBuffer;
import java.util.OptionalDouble;

/**
 * Compresses an update, which is the end weights less the start weights, block by block. A replay encodes again and
 * compares, so every result has to be a function of the arguments alone, bit for bit, on every machine. For any thread.
 */
public interface Codec {
    /** The most values in a block. */
    int BLOCK = 1 << 16;

    /** The exact size of a block of so many values. */
    int encodedBytes(int values);

    /**
     * Writes {@link #encodedBytes} bytes to the little-endian buffer. Values that are not finite must not make it throw.
     *
     * @param seed the source of all randomness, such as that of rounding
     */
    void encode(float[] update, long seed, ByteBuffer encoded);

    /** Fills an array of zeros from a block. The bytes are a host's, so it may throw for those that it never writes. */
    void decode(ByteBuffer encoded, float[] update);

    /** Found through {@link java.util.ServiceLoader}. */
    interface Provider {
        /** What a job's {@code codec} calls it. */
        String name();

        /**
         * Returns the codec, or throws {@link IllegalArgumentException} with what the setting has to be.
         *
         * @param setting the number after the name, as in {@code {topK: 0.05}}
         */
        Codec create(OptionalDouble setting);
    }
}
