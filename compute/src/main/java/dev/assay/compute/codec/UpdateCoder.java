package dev.assay.compute.codec;

import dev.assay.crypto.Statement;
import dev.assay.executor.Codec;
import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.memory.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * An encoded update: a version byte, then the tensors in the order of their names. A parameter is the codec's blocks
 * of its change, and any other tensor is its new bytes. The reader has the start weights, so no names or shapes travel.
 */
public final class UpdateCoder {
    private static final byte VERSION = 1;

    private final Codec codec;
    private final Set<String> buffers;

    UpdateCoder(Codec codec, Set<String> buffers) {
        this.codec = codec;
        this.buffers = buffers;
    }

    public long encodedBytes(Tensors layout) {
        long bytes = 1;
        for (Map.Entry<String, Tensor> entry : layout.byName().entrySet()) {
            int values = entry.getValue().elements();
            if (isExact(entry)) {
                bytes += entry.getValue().data().remaining();
            } else {
                for (int from = 0; from < values; from += Codec.BLOCK) {
                    bytes += codec.encodedBytes(Math.min(Codec.BLOCK, values - from));
                }
            }
        }
        return bytes;
    }

    public ByteBuffer encode(Tensors start, Tensors end, Statement seed) {
        long first = seed.sha256().toSeed();
        ByteBuffer encoded = Memory.allocate(encodedBytes(start)).put(VERSION);
        for (Map.Entry<String, Tensor> entry : start.byName().entrySet()) {
            if (isExact(entry)) {
                encoded.put(end.get(entry.getKey()).data());
                continue;
            }
            FloatBuffer before = entry.getValue().data().asFloatBuffer();
            FloatBuffer after = end.get(entry.getKey()).data().asFloatBuffer();
            // The seed does not depend on the name, so that tied tensors stay equal.
            Random seeds = new Random(first);
            while (before.hasRemaining()) {
                float[] old = take(before);
                float[] update = take(after);
                for (int i = 0; i < update.length; i++) {
                    update[i] -= old[i];
                }
                codec.encode(update, seeds.nextLong(), block(encoded, update.length));
            }
        }
        return encoded.flip();
    }

    /** The weights that the update leads to. Throws {@link IllegalArgumentException} for bytes that are no update. */
    public Tensors decode(Tensors start, ByteBuffer bytes) {
        ByteBuffer encoded = bytes.slice();
        if (encoded.remaining() != encodedBytes(start) || encoded.get() != VERSION) {
            throw new IllegalArgumentException("it is not an encoded update of this model");
        }
        Map<String, Tensor> end = new HashMap<>();
        for (Map.Entry<String, Tensor> entry : start.byName().entrySet()) {
            Tensor before = entry.getValue();
            ByteBuffer after = isExact(entry) ? next(encoded, before.data().remaining()) : apply(before, encoded);
            end.put(entry.getKey(), new Tensor(before.type(), before.shape(), after));
        }
        return new Tensors(end);
    }

    private ByteBuffer apply(Tensor start, ByteBuffer encoded) {
        ByteBuffer bytes = Memory.allocate(start.data().remaining());
        FloatBuffer before = start.data().asFloatBuffer();
        FloatBuffer after = bytes.asFloatBuffer();
        while (before.hasRemaining()) {
            float[] values = take(before);
            float[] update = new float[values.length];
            try {
                codec.decode(block(encoded, values.length), update);
            } catch (RuntimeException e) {
                throw new IllegalArgumentException("the codec cannot read it", e);
            }
            for (int i = 0; i < values.length; i++) {
                // Machines differ in which not-a-number a sum gives, and these bytes are hashed.
                float sum = values[i] + update[i];
                values[i] = Float.isNaN(sum) ? Float.NaN : sum;
            }
            after.put(values);
        }
        return bytes;
    }

    private boolean isExact(Map.Entry<String, Tensor> entry) {
        return entry.getValue().type() != DataType.F32 || buffers.contains(entry.getKey());
    }

    private ByteBuffer block(ByteBuffer encoded, int values) {
        return next(encoded, codec.encodedBytes(values));
    }

    private static ByteBuffer next(ByteBuffer buffer, int bytes) {
        ByteBuffer part = buffer.slice(buffer.position(), bytes).order(ByteOrder.LITTLE_ENDIAN);
        buffer.position(buffer.position() + bytes);
        return part;
    }

    private static float[] take(FloatBuffer values) {
        float[] block = new float[Math.min(Codec.BLOCK, values.remaining())];
        values.get(block);
        return block;
    }
}
