package dev.assay.executor.djl;

import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.layers.Architecture;
import dev.assay.executor.layers.WeightSlot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A checkpoint on the device, which steps change in place. Nothing else lasts from one step to the next. */
final class TrainingState {
    private record Parameter(
            WeightSlot slot,
            PtNDArray value,
            List<PtNDArray> moments,
            @Nullable PtNDArray anchor) {}

    private final Architecture architecture;
    private final UpdateRule rule;
    private final DeviceMemory memory;
    private final DeviceWeights weights;
    private final List<Parameter> parameters = new ArrayList<>();

    /** As they came, by their names in a checkpoint. No step changes them, so they are never downloaded. */
    private final Map<String, Tensor> anchors = new HashMap<>();

    /** Absent where the model needs autograd. */
    private final @Nullable Perceptron perceptron;

    /** Where the perceptron puts each parameter's gradient, in their order. */
    private final Map<WeightSlot, PtNDArray> sums = new LinkedHashMap<>();

    TrainingState(Architecture architecture, UpdateRule rule, Checkpoint start, DeviceMemory memory) {
        this.architecture = architecture;
        this.rule = rule;
        this.memory = memory;
        this.weights = new DeviceWeights(architecture, start.weights(), memory);
        TensorChecks.requireOptimizerState(architecture, rule, start.optimizer());
        boolean fresh = start.optimizer().byName().isEmpty();
        for (WeightSlot slot : architecture.parameters()) {
            List<PtNDArray> moments = rule.moments().stream()
                    .map(moment -> fresh
                            ? memory.zeros(slot.shape())
                            : memory.upload(start.optimizer().get(slot.nameOf(moment))))
                    .toList();
            PtNDArray anchor = null;
            if (rule.settings().proximal() != 0) {
                String name = slot.nameOf(UpdateRule.ANCHOR);
                Tensor value = fresh
                        ? start.weights().get(slot.name())
                        : start.optimizer().get(name);
                anchors.put(name, value);
                anchor = memory.upload(value);
            }
            parameters.add(new Parameter(slot, weights.array(slot), moments, anchor));
        }
        if (Perceptron.fits(architecture, memory)) {
            for (Parameter parameter : parameters) {
                boolean intoMomentum =
                        isLinearInGradient() && !parameter.moments().isEmpty();
                sums.put(
                        parameter.slot(),
                        intoMomentum
                                ? parameter.moments().get(0)
                                : memory.zeros(parameter.slot().shape()));
            }
            perceptron = new Perceptron(
                    architecture, weights::array, slot -> Objects.requireNonNull(sums.get(slot)), memory);
        } else {
            perceptron = null;
        }
    }

    void take(Step step, Loss loss) {
        if (perceptron == null) {
            DeviceMemory.runWithScratch(() -> update(step, autograd(step, loss)));
        } else if (isLinearInGradient()) {
            perceptron.addGradients(
                    step.batch().inputs(), loss, (float) rule.settings().momentum());
            perceptron.descend(
                    (float) step.learningRate(), (float) rule.settings().weightDecay());
        } else {
            perceptron.addGradients(step.batch().inputs(), loss, 0);
            DeviceMemory.runWithScratch(() -> update(step, List.copyOf(sums.values())));
        }
        weights.countStep();
    }

    Checkpoint download() {
        Map<String, Tensor> moments = new HashMap<>(anchors);
        for (Parameter parameter : parameters) {
            for (int i = 0; i < parameter.moments().size(); i++) {
                moments.put(
                        parameter.slot().nameOf(rule.moments().get(i)),
                        memory.download(
                                parameter.moments().get(i), parameter.slot().shape()));
            }
        }
        return new Checkpoint(weights.download(), new Tensors(moments));
    }

    /** Whether a gradient can go straight into the momentum, and need never be stored. */
    private boolean isLinearInGradient() {
        return rule instanceof UpdateRule.Sgd
                && rule.settings().clipNorm() == 0
                && rule.settings().proximal() == 0;
    }

    private List<PtNDArray> autograd(Step step, Loss loss) {
        Map<String, PtNDArray> tracked = trackedViews();
        PtNDArray outputs = new ForwardPass(
                        slot -> tracked.getOrDefault(slot.name(), weights.array(slot)),
                        new DropoutMasks(memory, step.seed()))
                .through(architecture, memory.upload(step.batch().inputs()));
        loss.backward(outputs, memory);
        return parameters.stream()
                .map(parameter -> JniUtils.getGradient(
                        Objects.requireNonNull(tracked.get(parameter.slot().name()))))
                .toList();
    }

    private void update(Step step, List<PtNDArray> gradients) {
        if (rule.settings().clipNorm() > 0) {
            Clipping.clip(gradients, rule.settings().clipNorm(), memory);
        }
        UpdateRule.Update update = rule.at(step, memory);
        for (int i = 0; i < parameters.size(); i++) {
            Parameter parameter = parameters.get(i);
            pullToAnchor(parameter, gradients.get(i));
            update.apply(parameter.value(), gradients.get(i), parameter.moments());
        }
    }

    /** A new view has no gradient yet, so autograd hands it one with no need to zero an old one and add to it. */
    private Map<String, PtNDArray> trackedViews() {
        Map<String, PtNDArray> views = new HashMap<>();
        for (Parameter parameter : parameters) {
            PtNDArray view = JniUtils.detachGradient(parameter.value());
            JniUtils.attachGradient(view, true);
            views.put(parameter.slot().name(), view);
        }
        return views;
    }

    private void pullToAnchor(Parameter parameter, PtNDArray gradient) {
        if (parameter.anchor() != null) {
            try (PtNDArray distance = JniUtils.sub(parameter.value(), parameter.anchor())) {
                gradient.addi(distance.muli(memory.scalar(rule.settings().proximal())));
            }
        }
    }
}
