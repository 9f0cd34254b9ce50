package dev.assay.executor.djl;

import ai.djl.pytorch.engine.PtNDArray;
import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.layers.Architecture;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open {@code layers} model. */
final class DjlModel implements Model {
    /** Where the last segment ended, kept on the device for the next one. */
    private record Boundary(Checkpoint checkpoint, TrainingState state) {}

    private final Architecture architecture;
    private final UpdateRule rule;
    private final ModelSpec spec;
    private final Torch torch;
    private DeviceMemory trainingMemory;
    private @Nullable Boundary last;
    private boolean closed;

    DjlModel(ModelSpec spec, Numerics numerics) {
        this.spec = spec;
        this.architecture = Architecture.of(spec);
        this.rule = UpdateRule.of(spec.optimizer());
        this.torch = Torch.start(numerics);
        this.trainingMemory = torch.newMemory();
    }

    @Override
    public Tensors initialWeights(long seed) {
        return architecture.initialWeights(seed);
    }

    @Override
    public Checkpoint runSegment(Checkpoint start, Iterator<Step> steps) {
        enter();
        TrainingState state = resume(start);
        boolean moved = false;
        while (steps.hasNext()) {
            Step step = steps.next();
            spec.requireStep(step);
            state.take(step, loss(step.batch()));
            moved = true;
        }
        Checkpoint end = moved ? state.download() : start;
        last = new Boundary(end, state);
        return end;
    }

    @Override
    public Evaluation evaluate(Tensors weights, Iterator<Batch> batches) {
        enter();
        try (DeviceMemory memory = torch.newMemory()) {
            DeviceWeights loaded = new DeviceWeights(architecture, weights, memory);
            Evaluation total = Evaluation.NONE;
            while (batches.hasNext()) {
                Batch batch = batches.next();
                spec.requireBatch(batch);
                total = total.plus(loss(batch).score(outputs(loaded, batch.inputs(), memory)));
            }
            return total;
        }
    }

    @Override
    public Tensor predict(Tensors weights, Tensor inputs) {
        enter();
        try (DeviceMemory memory = torch.newMemory()) {
            return outputs(new DeviceWeights(architecture, weights, memory), inputs, memory);
        }
    }

    @Override
    public void close() {
        closed = true;
        last = null;
        trainingMemory.close();
    }

    private Loss loss(Batch batch) {
        return spec.classes() == 0
                ? new SquaredError(batch.labels())
                : new CrossEntropy(batch.labels().toLongs(), spec.classWeights());
    }

    private void enter() {
        if (closed) {
            throw new IllegalStateException("This model is closed. Open another.");
        }
        torch.enter();
    }

    // Identity is the contract, and comparing the contents would cost as much as loading them.
    @SuppressWarnings("ReferenceEquality")
    private TrainingState resume(Checkpoint start) {
        Boundary boundary = last;
        // A segment that is cut short leaves the device at no boundary at all.
        last = null;
        if (boundary != null && boundary.checkpoint() == start) {
            return boundary.state();
        }
        trainingMemory.close();
        trainingMemory = torch.newMemory();
        return new TrainingState(architecture, rule, start, trainingMemory);
    }

    private Tensor outputs(DeviceWeights weights, Tensor inputs, DeviceMemory memory) {
        List<Integer> shape = spec.outputShape(spec.requireInputs(inputs));
        if (shape.get(0) == 0) {
            return Tensor.ofFloats(shape);
        }
        return DeviceMemory.withScratch(() -> {
            PtNDArray outputs = new ForwardPass(weights::array, null).through(architecture, memory.upload(inputs));
            return memory.download(outputs, shape);
        });
    }
}
