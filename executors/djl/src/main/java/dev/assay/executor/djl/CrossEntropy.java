package dev.assay.executor.djl;

import ai.djl.ndarray.types.DataType;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Tensor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The loss of classification. */
final class CrossEntropy implements Loss {
    private final long[] labels;

    private final @Nullable List<Double> classWeights;

    /** The weights count in the gradient, and not in the score. */
    CrossEntropy(long[] labels, @Nullable List<Double> classWeights) {
        this.labels = labels;
        this.classWeights = classWeights;
    }

    /**
     * Sends back the gradient of the batch's mean loss. No step needs the loss itself, so this starts one operation
     * earlier: at the log-probabilities, where the gradient is -1/rows at each label and zero elsewhere.
     */
    @Override
    public void backward(PtNDArray outputs, DeviceMemory memory) {
        PtNDArray logProbabilities = JniUtils.logSoftmax(outputs, 1, DataType.FLOAT32);
        long classes = outputs.getShape().get(1);
        float share = -1f / labels.length;
        PtNDArray gradient = memory.write(outputs.getShape(), bytes -> {
            for (long label : labels) {
                for (int column = 0; column < classes; column++) {
                    bytes.putFloat(column == label ? share * (float) weight(label) : 0);
                }
            }
        });
        JniUtils.backward(logProbabilities, gradient, false, false);
    }

    @Override
    public void replaceWithGradient(float[] outputs) {
        int classes = outputs.length / labels.length;
        double[] odds = new double[classes];
        for (int row = 0; row < labels.length; row++) {
            int first = row * classes;
            float largest = outputs[first];
            for (int i = 1; i < classes; i++) {
                largest = Math.max(largest, outputs[first + i]);
            }
            double total = 0;
            for (int i = 0; i < classes; i++) {
                odds[i] = StrictMath.exp((double) outputs[first + i] - largest);
                total += odds[i];
            }
            odds[(int) labels[row]] -= total;
            double share = weight(labels[row]) / (total * labels.length);
            for (int i = 0; i < classes; i++) {
                outputs[first + i] = (float) (odds[i] * share);
            }
        }
    }

    /** A tie goes to the first class, and a row whose loss is not a number is never correct. */
    @Override
    public Evaluation score(Tensor outputs) {
        float[] values = outputs.toFloats();
        int classes = outputs.shape().get(1);
        long correct = 0;
        double lossSum = 0;
        for (int row = 0; row < labels.length; row++) {
            int first = row * classes;
            int best = first;
            for (int i = first; i < first + classes; i++) {
                best = values[i] > values[best] ? i : best;
            }
            double total = 0;
            for (int i = first; i < first + classes; i++) {
                total += StrictMath.exp((double) values[i] - values[best]);
            }
            int labelled = first + (int) labels[row];
            double loss = StrictMath.log(total) + ((double) values[best] - values[labelled]);
            lossSum += loss;
            if (best == labelled && !Double.isNaN(loss)) {
                correct++;
            }
        }
        return new Evaluation(labels.length, correct, lossSum);
    }

    private double weight(long label) {
        return classWeights == null ? 1 : classWeights.get((int) label);
    }
}
