package dev.assay.executor.pytorch;

import dev.assay.executor.InvalidModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.process.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Fine-tunes a pretrained model of {@code transformers}, whole or with a LoRA adapter. */
public final class HuggingFaceExecutor extends PythonExecutor {
    private static final List<String> MODULES = List.of("torch", "transformers", "peft");

    /** Finds its Python as {@link PyTorchExecutor} does. */
    public HuggingFaceExecutor() {
        super(MODULES);
    }

    public HuggingFaceExecutor(String interpreter, Sandbox sandbox) {
        super(MODULES, interpreter, sandbox);
    }

    @Override
    public String name() {
        return "huggingface";
    }

    @Override
    public Map<String, Map<String, Path>> files(
            Map<String, Object> definition, Function<String, Path> paths, Consumer<String> say) {
        var unusedUnlessInvalid = FineTuning.of(definition);
        Section model = new Section("model", definition);
        Map<String, Path> base = BaseModel.files(model, paths, python(say));
        if (!base.containsKey("config.json") || base.containsKey("adapter_config.json")) {
            throw model.invalid(
                    BASE,
                    "This is no whole model with a config.json. To go on from an adapter, name its base here and its file as model.weights.");
        }
        return Map.of(BASE, base);
    }

    @Override
    public Optional<SavedModel> save(
            Map<String, Object> definition, List<String> classes, Supplier<Map<String, Path>> folders) {
        try {
            return Optional.of(SavedFineTuning.of(
                    FineTuning.of(definition), String.valueOf(definition.get(BASE)), base(folders.get()), classes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected Map<String, Object> definition(ModelSpec spec) {
        return definition(spec, Map.of());
    }

    @Override
    protected Map<String, Object> definition(ModelSpec spec, Map<String, Path> folders) {
        FineTuning tuning = FineTuning.of(spec.definition());
        tuning.requireFit(spec);
        return Map.of(
                "fineTuning", tuning, "folders", Map.of(BASE, base(folders).toString()));
    }

    @Override
    protected boolean readsRows(ModelSpec spec) {
        return true;
    }

    /** It runs the library's code alone, and each machine's calibration shows whether that repeats itself. */
    @Override
    protected boolean mayHideState() {
        return false;
    }

    private static Path base(Map<String, Path> folders) {
        Path base = folders.get(BASE);
        if (base == null) {
            throw new InvalidModelException(
                    "model.base",
                    "Its files did not come with the job. Start the job with 'assay run', or with the output of 'assay check JOB --json'.");
        }
        return base;
    }
}
