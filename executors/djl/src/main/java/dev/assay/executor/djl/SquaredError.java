package dev.assay.executor.djl;

import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Tensor;
import java.util.List;

/** The loss of regression, for outputs of the shape {@code [rows, 1]}. */
final class SquaredError implements Loss {
    private final Tensor labels;

    SquaredError(Tensor labels) {
        this.labels = new Tensor(labels.type(), List.of(labels.elements(), 1), labels.data());
    }

    /** No step needs the loss itself, so this starts at the outputs, where the gradient is 2/rows of each error. */
    @Override
    public void backward(PtNDArray outputs, DeviceMemory memory) {
        PtNDArray errors = JniUtils.sub(JniUtils.detachGradient(outputs), memory.upload(labels));
        JniUtils.backward(outputs, JniUtils.mul(errors, memory.scalar(2.0 / labels.elements())), false, false);
    }

    @Override
    public void replaceWithGradient(float[] outputs) {
        float[] wanted = labels.toFloats();
        for (int row = 0; row < wanted.length; row++) {
            outputs[row] = (float) (2 * ((double) outputs[row] - wanted[row]) / wanted.length);
        }
    }

    @Override
    public Evaluation score(Tensor outputs) {
        float[] predicted = outputs.toFloats();
        float[] wanted = labels.toFloats();
        double lossSum = 0;
        for (int row = 0; row < wanted.length; row++) {
            double error = (double) predicted[row] - wanted[row];
            lossSum += error * error;
        }
        return new Evaluation(wanted.length, 0, lossSum);
    }
}
