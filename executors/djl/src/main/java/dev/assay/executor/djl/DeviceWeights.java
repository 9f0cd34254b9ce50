package dev.assay.executor.djl;

import ai.djl.pytorch.engine.PtNDArray;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.layers.Architecture;
import dev.assay.executor.layers.WeightSlot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A model's weights on the device. Nothing is computed from the counters, so they stay in Java. */
final class DeviceWeights {
    private final List<WeightSlot> slots;
    private final DeviceMemory memory;
    private final Map<String, PtNDArray> arrays = new HashMap<>();
    private final Map<String, Long> counters = new HashMap<>();

    DeviceWeights(Architecture architecture, Tensors tensors, DeviceMemory memory) {
        TensorChecks.requireWeights(architecture, tensors);
        this.slots = architecture.slots();
        this.memory = memory;
        for (WeightSlot slot : slots) {
            Tensor tensor = tensors.get(slot.name());
            if (slot.role() == WeightSlot.Role.COUNTER) {
                counters.put(slot.name(), tensor.toLongs()[0]);
            } else {
                arrays.put(slot.name(), memory.upload(tensor));
            }
        }
    }

    PtNDArray array(WeightSlot slot) {
        return Objects.requireNonNull(arrays.get(slot.name()));
    }

    void countStep() {
        counters.replaceAll((name, steps) -> steps + 1);
    }

    Tensors download() {
        Map<String, Tensor> tensors = new HashMap<>();
        counters.forEach((name, steps) -> tensors.put(name, Tensor.ofLongs(List.of(), steps)));
        for (WeightSlot slot : slots) {
            if (slot.role() != WeightSlot.Role.COUNTER) {
                tensors.put(slot.name(), memory.download(array(slot), slot.shape()));
            }
        }
        return new Tensors(tensors);
    }
}
