package dev.assay.compute.aggregation;

import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One shard's end weights, and the rows that they stand for. */
public record Update(Tensors weights, int rows) {
    /**
     * An update that was trained from older weights: its step, shrunk by the root of one plus its staleness as in
     * FedBuff, taken from the current weights. Its buffers stay as they are.
     */
    public Update stale(Tensors trainedFrom, Tensors current, int staleness, Set<String> buffers) {
        double share = 1 / Math.sqrt(1.0 + staleness);
        Map<String, Tensor> moved = new HashMap<>(weights.byName());
        for (String name : Merger.parameters(current, buffers)) {
            List<Tensor> inputs = List.of(current.get(name), weights.get(name), trainedFrom.get(name));
            moved.put(name, Blocks.map(inputs, (blocks, count) -> {
                for (int i = 0; i < count; i++) {
                    blocks[0][i] += share * (blocks[1][i] - blocks[2][i]);
                }
            }));
        }
        return new Update(new Tensors(moved), rows);
    }

    static List<Tensor> tensors(List<Update> updates, String name) {
        return updates.stream().map(update -> update.weights.get(name)).toList();
    }
}
