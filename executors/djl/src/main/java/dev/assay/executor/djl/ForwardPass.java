package dev.assay.executor.djl;

import ai.djl.ndarray.types.Shape;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import dev.assay.executor.ModelException;
import dev.assay.executor.layers.Architecture;
import dev.assay.executor.layers.Layer;
import dev.assay.executor.layers.Stage;
import dev.assay.executor.layers.WeightSlot;
import dev.assay.executor.layers.Window;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes a batch through the layers, with the functions that PyTorch's own modules call.
 *
 * @param masks absent in evaluation mode
 */
record ForwardPass(
        Function<WeightSlot, PtNDArray> weights, @Nullable DropoutMasks masks) {
    // PyTorch's defaults.
    private static final double NORM_EPSILON = 1e-5;
    private static final double BATCH_NORM_MOMENTUM = 0.1;
    private static final Shape NO_DILATION = new Shape(1, 1);

    /** Returns the outputs and frees the inputs. */
    PtNDArray through(Architecture architecture, PtNDArray inputs) {
        PtNDArray rows = inputs;
        if (hasConvolution(architecture) && !inputs.getDevice().isGpu()) {
            rows = channelsLast(inputs);
        }
        for (Stage stage : poolingFirst(architecture.stages())) {
            // Autograd holds on to what it needs. The rest is reused while it is still in the CPU's cache.
            try (PtNDArray spent = rows) {
                rows = apply(stage, spent);
            }
        }
        return rows;
    }

    private static boolean hasConvolution(Architecture architecture) {
        return architecture.stages().stream().anyMatch(stage -> stage.layer() instanceof Layer.Convolution);
    }

    /**
     * The same images with each pixel's channels side by side in memory. The layers keep that order, and on a CPU it
     * spares convolutions their reordering and lets pools use vector instructions.
     */
    private static PtNDArray channelsLast(PtNDArray images) {
        try (images;
                PtNDArray pixels = JniUtils.permute(images, new long[] {0, 2, 3, 1});
                PtNDArray copied = JniUtils.flatten(pixels, 0, -1);
                PtNDArray shaped = JniUtils.reshape(copied, pixels.getShape().getShape())) {
            return JniUtils.permute(shaped, new long[] {0, 3, 1, 2});
        }
    }

    /** ReLU and a maximum give the same in either order, gradients too, and after the pool there are fewer values. */
    private static List<Stage> poolingFirst(List<Stage> stages) {
        List<Stage> ordered = new ArrayList<>(stages);
        for (int i = 1; i < ordered.size(); i++) {
            if (ordered.get(i - 1).layer() == Layer.Activation.RELU
                    && ordered.get(i).layer() instanceof Layer.MaxPool) {
                Collections.swap(ordered, i - 1, i);
            }
        }
        return ordered;
    }

    private PtNDArray apply(Stage stage, PtNDArray rows) {
        Layer layer = stage.layer();
        if (layer instanceof Layer.Linear linear) {
            return JniUtils.linear(rows, tensor(stage, 0), linear.bias() ? tensor(stage, 1) : null);
        }
        if (layer instanceof Layer.Activation activation) {
            return switch (activation) {
                case RELU -> JniUtils.relu(rows);
                case GELU -> JniUtils.gelu(rows);
                case TANH -> JniUtils.tanh(rows);
                case SIGMOID -> JniUtils.sigmoid(rows);
            };
        }
        if (layer instanceof Layer.Flatten) {
            return JniUtils.flatten(rows, 1, -1);
        }
        if (layer instanceof Layer.Convolution convolution) {
            Window window = convolution.window();
            PtNDArray bias = convolution.bias() ? tensor(stage, 1) : null;
            return JniUtils.convolution(
                    rows, tensor(stage, 0), bias, square(window.stride()), square(window.padding()), NO_DILATION, 1);
        }
        if (layer instanceof Layer.MaxPool pool) {
            Window window = pool.window();
            return JniUtils.maxPool(
                    rows, square(window.kernel()), square(window.stride()), square(window.padding()), false);
        }
        if (layer instanceof Layer.AveragePool pool) {
            Window window = pool.window();
            return JniUtils.avgPool(
                    rows, square(window.kernel()), square(window.stride()), square(window.padding()), false, true);
        }
        if (layer instanceof Layer.Dropout dropout) {
            return masks == null
                    ? JniUtils.detachGradient(rows)
                    : JniUtils.mul(rows, masks.next(rows.getShape(), dropout.probability()));
        }
        if (layer instanceof Layer.BatchNorm) {
            return batchNorm(stage, rows);
        }
        if (layer instanceof Layer.LayerNorm) {
            PtNDArray scale = tensor(stage, 0);
            return JniUtils.layerNorm(rows, scale.getShape(), scale, tensor(stage, 1), NORM_EPSILON);
        }
        throw new AssertionError(layer);
    }

    private PtNDArray batchNorm(Stage stage, PtNDArray rows) {
        boolean training = masks != null;
        if (training && rows.size() == stage.output().get(0)) {
            throw new ModelException("batchNorm cannot train on a batch of one row, which has no variance. Choose a"
                    + " batch size that leaves no row alone, or use layerNorm.");
        }
        PtNDArray mean = tensor(stage, 2);
        PtNDArray variance = tensor(stage, 3);
        // The statistics come first, whatever DJL calls these arguments.
        return JniUtils.batchNorm(
                rows, mean, variance, tensor(stage, 0), tensor(stage, 1), training, BATCH_NORM_MOMENTUM, NORM_EPSILON);
    }

    private PtNDArray tensor(Stage stage, int position) {
        return weights.apply(stage.slots().get(position));
    }

    private static Shape square(int side) {
        return new Shape(side, side);
    }
}
