package dev.assay.executor.djl;

import ai.djl.ndarray.types.Shape;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import dev.assay.executor.Tensor;
import dev.assay.executor.djl.Blas.Matrix;
import dev.assay.executor.layers.Architecture;
import dev.assay.executor.layers.Layer;
import dev.assay.executor.layers.Stage;
import dev.assay.executor.layers.WeightSlot;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The forward and backward pass of a model of only {@code linear} and {@code relu} layers, on the CPU. Such a model's
 * products are so quick that autograd and its temporaries would take as long again, so this goes without both.
 */
final class Perceptron {
    /** A parameter, and where its gradient goes. */
    private record Trained(Matrix value, FloatBuffer floats, Matrix sum) {}

    private record Dense(Trained weight, @Nullable Trained bias, boolean rectified) {
        int units() {
            return weight.value().rows();
        }
    }

    /** What one layer gives the next, until the backward pass puts its gradient in its place. */
    private record Rows(PtNDArray array, FloatBuffer floats, IntBuffer bits, long address, int width) {
        Matrix first(int rows) {
            return new Matrix(address, rows, width, false);
        }
    }

    private final Blas blas = new Blas();
    private final DeviceMemory memory;
    private final List<Dense> layers = new ArrayList<>();
    private final List<Trained> parameters = new ArrayList<>();

    /** The inputs, each layer's outputs, and a column of ones that sums over the batch. */
    private final List<Rows> buffers = new ArrayList<>();

    private final List<Rectifier> rectifiers = new ArrayList<>();
    private int capacity;

    /** Takes a model that it {@link #fits}, and for each parameter an array of the same shape to add gradients to. */
    Perceptron(
            Architecture architecture,
            Function<WeightSlot, PtNDArray> weights,
            Function<WeightSlot, PtNDArray> sums,
            DeviceMemory memory) {
        this.memory = memory;
        List<Stage> stages = withoutFlatten(architecture);
        for (int i = 0; i < stages.size(); i++) {
            List<Trained> own = stages.get(i).slots().stream()
                    .map(slot -> trained(slot, weights.apply(slot), sums.apply(slot)))
                    .toList();
            if (!own.isEmpty()) {
                boolean rectified = i + 1 < stages.size() && stages.get(i + 1).layer() == Layer.Activation.RELU;
                layers.add(new Dense(own.get(0), own.size() > 1 ? own.get(1) : null, rectified));
                parameters.addAll(own);
            }
        }
    }

    static boolean fits(Architecture architecture, DeviceMemory memory) {
        boolean afterLinear = false;
        for (Stage stage : withoutFlatten(architecture)) {
            boolean linear = stage.layer() instanceof Layer.Linear;
            if (!linear && !(afterLinear && stage.layer() == Layer.Activation.RELU)) {
                return false;
            }
            afterLinear = linear;
        }
        return memory.isOnCpu() && Blas.isAvailable();
    }

    /** Scales each parameter's sum by {@code kept} and adds its gradient, for a batch that fits the model. */
    void addGradients(Tensor inputs, Loss loss, float kept) {
        int rows = inputs.shape().get(0);
        makeRoom(rows);
        buffers.get(0).floats().clear().put(inputs.data().asFloatBuffer());
        for (int i = 0; i < layers.size(); i++) {
            forward(i, rows);
        }
        Rows last = buffers.get(layers.size());
        float[] outputs = new float[rows * last.width()];
        last.floats().get(0, outputs);
        loss.replaceWithGradient(outputs);
        for (int i = 0; i < outputs.length; i++) {
            // Java leaves the bits of a NaN open, and this makes them one.
            last.bits().put(i, Float.floatToIntBits(outputs[i]));
        }
        for (int i = layers.size() - 1; i >= 0; i--) {
            backward(i, rows, kept);
        }
    }

    /** Adds the weight decay to each sum, and moves its parameter against it. */
    void descend(float rate, float weightDecay) {
        for (Trained parameter : parameters) {
            if (weightDecay != 0) {
                blas.addScaled(parameter.sum(), parameter.value(), weightDecay);
            }
            blas.addScaled(parameter.value(), parameter.sum(), -rate);
        }
    }

    private void forward(int index, int rows) {
        Dense layer = layers.get(index);
        Rows outputs = buffers.get(index + 1);
        int units = layer.units();
        Trained bias = layer.bias();
        if (bias != null) {
            for (int row = 0; row < rows; row++) {
                outputs.floats().put(row * units, bias.floats(), 0, units);
            }
        }
        blas.multiply(
                buffers.get(index).first(rows),
                layer.weight().value().transpose(),
                bias == null ? 0 : 1,
                outputs.first(rows));
        if (layer.rectified()) {
            rectifiers.get(index).forward(outputs.bits(), rows * units);
        }
    }

    private void backward(int index, int rows, float kept) {
        Dense layer = layers.get(index);
        if (layer.rectified()) {
            rectifiers.get(index).backward(buffers.get(index + 1).bits(), rows * layer.units());
        }
        Matrix inputs = buffers.get(index).first(rows);
        Matrix gradient = buffers.get(index + 1).first(rows);
        if (layer.bias() != null) {
            blas.multiply(
                    gradient.transpose(), ones().first(rows), kept, layer.bias().sum());
        }
        blas.multiply(gradient.transpose(), inputs, kept, layer.weight().sum());
        if (index > 0) {
            blas.multiply(gradient, layer.weight().value(), 0, inputs);
        }
    }

    private void makeRoom(int rows) {
        if (rows <= capacity) {
            return;
        }
        capacity = 0;
        buffers.forEach(buffer -> buffer.array().close());
        buffers.clear();
        rectifiers.clear();
        buffers.add(allocate(rows, layers.get(0).weight().value().columns()));
        for (Dense layer : layers) {
            buffers.add(allocate(rows, layer.units()));
            rectifiers.add(new Rectifier(layer.rectified() ? rows * layer.units() : 0));
        }
        buffers.add(allocate(rows, 1));
        for (int row = 0; row < rows; row++) {
            ones().floats().put(row, 1);
        }
        capacity = rows;
    }

    private Rows ones() {
        return buffers.get(layers.size() + 1);
    }

    private Rows allocate(int rows, int width) {
        PtNDArray array = memory.write(new Shape(rows, width), unwritten -> {});
        ByteBuffer bytes = JniUtils.getByteBuffer(array, true);
        return new Rows(array, bytes.asFloatBuffer(), bytes.asIntBuffer(), Blas.addressOf(bytes), width);
    }

    /** A bias counts as one column. */
    private static Trained trained(WeightSlot slot, PtNDArray value, PtNDArray sum) {
        int rows = slot.shape().get(0);
        int columns = slot.shape().size() > 1 ? slot.shape().get(1) : 1;
        ByteBuffer bytes = JniUtils.getByteBuffer(value, true);
        return new Trained(
                new Matrix(Blas.addressOf(bytes), rows, columns, false),
                bytes.asFloatBuffer(),
                new Matrix(Blas.addressOf(JniUtils.getByteBuffer(sum, true)), rows, columns, false));
    }

    private static List<Stage> withoutFlatten(Architecture architecture) {
        return architecture.stages().stream()
                .filter(stage -> !(stage.layer() instanceof Layer.Flatten))
                .toList();
    }
}
