package dev.assay.compute.sketch;

import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.tensor.Safetensors;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The sketches of a shard-round's inner boundaries as one safetensors file, with tensors named like {@code 3/COAST}. */
public final class SketchTable {
    private static final List<Integer> SHAPE = List.of(Projection.SIZE);

    private SketchTable() {}

    /** The first is that of boundary 1. */
    public static byte[] encode(List<Sketch> inner) {
        Map<String, Tensor> table = new HashMap<>();
        for (int boundary = 1; boundary <= inner.size(); boundary++) {
            for (Sketch.Part part : Sketch.Part.values()) {
                Sketch sketch = inner.get(boundary - 1);
                if (sketch.has(part)) {
                    table.put(boundary + "/" + part, Tensor.ofFloats(SHAPE, sketch.floats(part)));
                }
            }
        }
        return Safetensors.encode(new Tensors(table));
    }

    /** Throws {@link IllegalArgumentException} for bytes that are no table. */
    public static List<Sketch> decode(ByteBuffer bytes, int segments) {
        Map<String, Tensor> table = Safetensors.decode(bytes).byName();
        if (!table.values().stream()
                .allMatch(tensor ->
                        tensor.type() == DataType.F32 && tensor.shape().equals(SHAPE))) {
            throw new IllegalArgumentException("a tensor is no sketch");
        }
        List<Sketch> inner = new ArrayList<>();
        for (int boundary = 1; boundary < segments; boundary++) {
            Map<Sketch.Part, double[]> parts = new EnumMap<>(Sketch.Part.class);
            for (Sketch.Part part : Sketch.Part.values()) {
                Tensor tensor = table.get(boundary + "/" + part);
                if (tensor != null) {
                    float[] values = tensor.toFloats();
                    parts.put(
                            part,
                            IntStream.range(0, values.length)
                                    .mapToDouble(i -> values[i])
                                    .toArray());
                }
            }
            inner.add(new Sketch(parts));
        }
        return inner;
    }
}
