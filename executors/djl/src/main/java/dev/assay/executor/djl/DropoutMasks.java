package dev.assay.executor.djl;

import ai.djl.ndarray.types.Shape;
import ai.djl.pytorch.engine.PtNDArray;

/**
 * The randomness of one step. The engine's own generator is shared by the whole process, keeps only 32 bits of a seed,
 * and differs from device to device. This one is SplitMix64, spelled out because no Java release may change it.
 */
final class DropoutMasks {
    private final DeviceMemory memory;
    private long state;

    DropoutMasks(DeviceMemory memory, long seed) {
        this.memory = memory;
        this.state = mix(seed);
    }

    /** Zero with the given probability, and otherwise the factor that keeps the mean as it was. */
    PtNDArray next(Shape shape, double probability) {
        long threshold = (long) (probability * 0x1p53);
        int kept = Float.floatToRawIntBits((float) (1 / (1 - probability)));
        return memory.write(shape, mask -> {
            while (mask.hasRemaining()) {
                state += 0x9e3779b97f4a7c15L;
                // All ones for a draw below the threshold. A branch here would be mispredicted half the time.
                int dropped = (int) (((mix(state) >>> 11) - threshold) >> 63);
                mask.putInt(kept & ~dropped);
            }
        });
    }

    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }
}
