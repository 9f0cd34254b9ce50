package dev.assay.compute.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.tensor.Buffers;
import dev.assay.tensor.Geometry;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.spec.Aggregate;
import dev.assay.workflow.spec.CodecSpec;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WeightChangeTest {
    private static final Aggregate RULE =
            new Aggregate(Aggregate.Type.MEAN, 0, null, 1, 0, 0, 0, 0, 1, new CodecSpec("int8", null));

    private final Tensors start = weights(1);
    private final Tensors merged = weights(2);
    private final WeightChange change =
            WeightChange.of(RULE, List.of(), start, merged).orElseThrow();

    @Test
    void hostThatHoldsTheLastWeightsGetsTheRoundsOwnFromAQuarterOfTheBytes() {
        assertThat(WeightChange.apply(joined(), List.of(weights(3), start))).contains(change.weights());
        assertThat(change.weights()).isNotEqualTo(merged);
        assertThat(Geometry.distance(change.weights(), merged)).isLessThan(Geometry.distance(start, merged) / 100);
        assertThat(Buffers.size(change.bytes())).isLessThan(Buffers.size(Safetensors.parts(merged)) * 3 / 10);
    }

    @Test
    void otherWeightsOrOtherBytesGiveNothing() {
        ByteBuffer altered = joined();
        altered.put(altered.limit() - 1, (byte) (altered.get(altered.limit() - 1) ^ 1));

        assertThat(WeightChange.apply(joined(), List.of(merged))).isEmpty();
        assertThat(WeightChange.apply(altered, List.of(start))).isEmpty();
    }

    private ByteBuffer joined() {
        ByteBuffer all = ByteBuffer.allocate((int) Buffers.size(change.bytes()));
        change.bytes().forEach(part -> all.put(part.duplicate()));
        return all.flip();
    }

    private static Tensors weights(int seed) {
        Random random = new Random(seed);
        float[] values = new float[5_000];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat();
        }
        return new Tensors(Map.of("weight", Tensor.ofFloats(List.of(values.length), values)));
    }
}
