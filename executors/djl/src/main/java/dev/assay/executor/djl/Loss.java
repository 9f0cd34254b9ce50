package dev.assay.executor.djl;

import ai.djl.pytorch.engine.PtNDArray;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Tensor;

/** The loss of one batch, which holds that batch's labels. */
sealed interface Loss permits CrossEntropy, SquaredError {
    /** Sends back the gradient of the batch's mean loss. */
    void backward(PtNDArray outputs, DeviceMemory memory);

    /** Puts the gradient of the batch's mean loss in the place of the outputs. */
    void replaceWithGradient(float[] outputs);

    Evaluation score(Tensor outputs);
}
