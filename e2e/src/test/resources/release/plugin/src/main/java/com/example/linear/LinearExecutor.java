package com.example.linear;

import dev.assay.executor.Executor;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import dev.assay.executor.Numerics;
import dev.assay.executor.Optimizer;

/** Softmax regression in plain Java: {@code model: {executor: linear}}. */
public final class LinearExecutor implements Executor {
    @Override
    public String name() {
        return "linear";
    }

    @Override
    public ModelSummary check(ModelSpec spec) {
        if (!spec.definition().isEmpty()) {
            String key = spec.definition().keySet().iterator().next();
            throw new InvalidModelException("model." + key, "The linear executor has no settings. Remove this one.");
        }
        if (spec.classes() == 0 || spec.tokens() > 0 || !spec.labelShape().isEmpty()) {
            throw new InvalidModelException(
                    "model", "The linear executor only classifies rows of numbers. Use another.");
        }
        if (spec.optimizer().type() != Optimizer.Type.SGD) {
            throw new InvalidModelException("training.optimizer.type", "The linear executor has only sgd. Use that.");
        }
        long parameters = (long) spec.classes() * (LinearModel.inputs(spec) + 1);
        return new ModelSummary(parameters, 4 * parameters);
    }

    @Override
    public void start(Numerics numerics) {
        // Java's arithmetic is the same everywhere, so there is nothing to set up.
    }

    @Override
    public Model open(ModelSpec spec, Numerics numerics) {
        return new LinearModel(spec);
    }
}
