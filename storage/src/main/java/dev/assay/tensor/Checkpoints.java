package dev.assay.tensor;

import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.workflow.verification.Boundary;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A checkpoint as one safetensors file, and as the boundary that commits to it. */
public final class Checkpoints {
    private static final String WEIGHTS = "weights/";
    private static final String OPTIMIZER = "optimizer/";

    private Checkpoints() {}

    public static void write(Checkpoint checkpoint, Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(
                file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
            for (ByteBuffer part : parts(checkpoint)) {
                // The JDK copies what is on the heap to a native buffer of the same size, and keeps that.
                for (int at = part.position(); at < part.limit(); ) {
                    at += channel.write(part.slice(at, Math.min(1 << 18, part.limit() - at)));
                }
            }
        }
    }

    /** What {@link #write} writes, in pieces that are views of the tensors. */
    public static List<ByteBuffer> parts(Checkpoint checkpoint) {
        return Safetensors.parts(flatten(checkpoint));
    }

    static Tensors flatten(Checkpoint checkpoint) {
        Map<String, Tensor> all = new HashMap<>();
        checkpoint.weights().byName().forEach((name, tensor) -> all.put(WEIGHTS + name, tensor));
        checkpoint.optimizer().byName().forEach((name, tensor) -> all.put(OPTIMIZER + name, tensor));
        return new Tensors(all);
    }

    /** Reads what {@link #write} wrote, or throws {@link IllegalArgumentException}. The tensors are views of it. */
    public static Checkpoint decode(ByteBuffer bytes) {
        Map<String, Tensor> weights = new HashMap<>();
        Map<String, Tensor> optimizer = new HashMap<>();
        Safetensors.decode(bytes).byName().forEach((name, tensor) -> {
            if (name.startsWith(WEIGHTS)) {
                weights.put(name.substring(WEIGHTS.length()), tensor);
            } else if (name.startsWith(OPTIMIZER)) {
                optimizer.put(name.substring(OPTIMIZER.length()), tensor);
            } else {
                throw new IllegalArgumentException("a tensor is neither a weight nor the optimizer's");
            }
        });
        return new Checkpoint(new Tensors(weights), new Tensors(optimizer));
    }

    public static Boundary boundary(int index, Checkpoint state, double norm) {
        return new Boundary(index, Safetensors.sha256(state.weights()), Safetensors.sha256(state.optimizer()), norm);
    }
}
