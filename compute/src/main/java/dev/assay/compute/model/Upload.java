package dev.assay.compute.model;

import dev.assay.compute.codec.UpdateCoder;
import dev.assay.crypto.Statement;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensors;
import dev.assay.tensor.Buffers;
import dev.assay.tensor.Checkpoints;
import dev.assay.tensor.Geometry;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.work.Coding;
import dev.assay.workflow.work.ShardRound;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a trainer hands in. Trainer, verifier, referee and auditor all make it here.
 *
 * @param weights as the owner will read them, which with a codec are not quite the end weights
 * @param boundaries with a codec, the one that commits to those weights; its norm is what the codec lost
 */
public record Upload(List<ByteBuffer> bytes, Tensors weights, List<Boundary> boundaries) {
    public static Upload of(ShardRound work, Tensors start, Tensors end) {
        Coding coding = work.recipe().coding();
        if (coding == null) {
            return new Upload(Safetensors.parts(end), end, List.of());
        }
        UpdateCoder coder = Plugins.coder(coding);
        ByteBuffer encoded = coder.encode(
                start,
                end,
                Statement.of("assay/codec/1")
                        .number(work.recipe().seed())
                        .number(work.overallRound())
                        .number(work.shard()));
        Tensors read = coder.decode(start, encoded);
        return new Upload(
                List.of(encoded),
                read,
                List.of(Checkpoints.boundary(
                        work.lastBoundary(), Checkpoint.fresh(read), Geometry.distance(end, read))));
    }

    /** The weights in an upload, or {@link IllegalArgumentException}. */
    public static Tensors read(ByteBuffer bytes, Tensors start, @Nullable Coding coding) {
        return coding == null
                ? Safetensors.decode(bytes)
                : Plugins.coder(coding).decode(start, bytes);
    }

    /** The bytes that travel for such weights. An encoding may not be larger, since the gateway takes nothing larger. */
    public static long bytes(@Nullable Coding coding, Tensors layout, String place) {
        long plain = Buffers.size(Safetensors.parts(layout));
        long encoded = coding == null ? plain : Plugins.coder(coding, place).encodedBytes(layout);
        if (encoded > plain) {
            throw new InvalidJobException(place, "makes this model's updates larger, and not smaller. Remove it.");
        }
        return encoded;
    }
}
