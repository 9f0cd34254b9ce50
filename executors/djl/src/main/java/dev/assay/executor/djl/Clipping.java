package dev.assay.executor.djl;

import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import java.util.List;

/** Gradient clipping, as {@code clip_grad_norm_} defines it. */
final class Clipping {
    private static final double EPSILON = 1e-6;

    private Clipping() {}

    /** Scales the gradients in place, so that their norm together is at most the limit. */
    static void clip(List<PtNDArray> gradients, double limit, DeviceMemory memory) {
        double squares = 0;
        for (PtNDArray gradient : gradients) {
            try (PtNDArray squared = JniUtils.mul(gradient, gradient)) {
                squares += memory.download(JniUtils.sum(squared), List.of()).toFloats()[0];
            }
        }
        double factor = Math.min(1, limit / (StrictMath.sqrt(squares) + EPSILON));
        if (factor != 1) {
            PtNDArray scale = memory.scalar(factor);
            gradients.forEach(gradient -> JniUtils.muli(gradient, scale));
        }
    }
}
