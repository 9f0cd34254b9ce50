package dev.assay.executor.process;

import dev.assay.executor.Batch;
import dev.assay.executor.FileExecutor;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import dev.assay.executor.Numerics;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A {@link ProcessExecutor} whose models have files. Its children can read their model's folders. */
public abstract class ProcessFileExecutor extends ProcessExecutor implements FileExecutor {
    protected ProcessFileExecutor() {}

    protected ProcessFileExecutor(Sandbox sandbox) {
        super(sandbox);
    }

    /** As {@link #launch(Numerics)}, once {@link #provision} has passed. */
    protected abstract Launch launch(Numerics numerics, Map<String, Path> folders);

    /** As {@link #definition(ModelSpec)}. */
    protected abstract Map<String, Object> definition(ModelSpec spec, Map<String, Path> folders);

    /** Whether {@link #examine} shows the child any rows. That may take reading the data again. */
    protected boolean readsRows(ModelSpec spec) {
        return spec.records() != null;
    }

    /** Whether a model could keep state that no checkpoint holds, so that {@link #check} has to look for it. */
    protected boolean mayHideState() {
        return true;
    }

    @Override
    public final Findings examine(
            ModelSpec spec, Map<String, Path> folders, Iterator<Batch> training, Iterator<Batch> heldOut) {
        return checking(() -> model(spec, folders, Numerics.DEFAULT)
                .examine(
                        readsRows(spec) ? training : Collections.emptyIterator(),
                        readsRows(spec) ? heldOut : Collections.emptyIterator()));
    }

    @Override
    public final ModelSummary check(ModelSpec spec, Map<String, Path> folders) {
        return checking(() -> {
            ChildModel model = model(spec, folders, Numerics.DEFAULT);
            // Batch normalisation cannot train on one row.
            return mayHideState()
                    ? DeterminismCheck.run(model, spec, placeOfCode())
                    : model.measure(spec.madeUpBatch(2, new Random(0)));
        });
    }

    @Override
    public final Model open(ModelSpec spec, Map<String, Path> folders, Numerics numerics) {
        return model(spec, folders, numerics);
    }

    private ChildModel model(ModelSpec spec, Map<String, Path> folders, Numerics numerics) {
        Map<String, Object> definition = definition(spec, folders);
        Launch plain = launch(numerics, folders);
        List<Path> handedOver = folders.values().stream().sorted().toList();
        return model(
                spec,
                definition,
                new Launch(plain.command(), plain.environment(), plain.readable(), handedOver),
                numerics);
    }
}
