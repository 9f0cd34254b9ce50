package dev.assay.compute.model;

import com.google.common.primitives.Ints;
import dev.assay.compute.codec.UpdateCoder;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.executor.Tensors;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.Aggregate;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.work.Coding;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A round's change to the weights, rounded by {@code aggregate.codec}. The rounded weights are the round's, so a host
 * that has the last ones needs only these bytes: the length of a head in JSON, that head, and the encoded update.
 */
public record WeightChange(Tensors weights, List<ByteBuffer> bytes) {
    private static final int VERSION = 1;

    private record Head(int version, Sha256 from, Sha256 to, Coding coding) {}

    /** Empty for a rule without a codec. */
    public static Optional<WeightChange> of(Aggregate rule, List<String> buffers, Tensors start, Tensors merged) {
        return Optional.ofNullable(rule.codec())
                .map(codec -> new Coding(codec, buffers))
                .map(coding -> {
                    Sha256 from = Safetensors.sha256(start);
                    UpdateCoder coder = Plugins.coder(coding);
                    ByteBuffer encoded = coder.encode(
                            start, merged, Statement.of("assay/weight-change/1").hash(from));
                    Tensors rounded = coder.decode(start, encoded);
                    byte[] head = Json.bytes(new Head(VERSION, from, Safetensors.sha256(rounded), coding));
                    return new WeightChange(
                            rounded,
                            List.of(ByteBuffer.wrap(Ints.toByteArray(head.length)), ByteBuffer.wrap(head), encoded));
                });
    }

    /** The new weights, if those that it starts from are among the held, and this machine's codec gives their hash. */
    public static Optional<Tensors> apply(ByteBuffer bytes, Collection<Tensors> held) {
        ByteBuffer rest = bytes.slice();
        byte[] json = new byte[rest.getInt()];
        rest.get(json);
        Head head = Json.parse(json, Head.class);
        try {
            return held.stream()
                    .filter(start ->
                            head.version == VERSION && Safetensors.sha256(start).equals(head.from))
                    .findFirst()
                    .map(start -> Plugins.coder(head.coding).decode(start, rest))
                    .filter(end -> Safetensors.sha256(end).equals(head.to));
        } catch (InvalidJobException | IllegalArgumentException otherCodec) {
            return Optional.empty();
        }
    }
}
