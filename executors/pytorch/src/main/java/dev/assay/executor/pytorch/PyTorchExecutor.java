package dev.assay.executor.pytorch;

import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.process.Launch;
import dev.assay.executor.process.ProcessFileExecutor;
import dev.assay.executor.process.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Trains the {@code nn.Module} that a Python file builds. */
public final class PyTorchExecutor extends ProcessFileExecutor {
    private static final List<String> MODULES = List.of("torch");

    private final Environments environments;

    /** Uses the interpreter that the property {@code assay.python} or else {@code ASSAY_PYTHON} names, or finds one. */
    public PyTorchExecutor() {
        this.environments = new Environments(MODULES);
    }

    public PyTorchExecutor(String interpreter, Sandbox sandbox) {
        super(sandbox);
        this.environments = new Environments(interpreter, MODULES);
    }

    @Override
    public String name() {
        return "pytorch";
    }

    @Override
    public boolean accumulatesGradients() {
        return true;
    }

    @Override
    public Map<String, Map<String, Path>> files(
            Map<String, Object> definition, Function<String, Path> paths, Consumer<String> say) {
        return new Project(definition).files(paths, () -> environments.forModel(Map.of(), say));
    }

    @Override
    public void provision(
            Map<String, Object> definition, Map<String, Path> folders, Numerics numerics, Consumer<String> say) {
        var unused = environments.forModel(folders, say);
    }

    @Override
    public Map<String, Object> inline(Map<String, Object> definition, Function<String, Path> files) {
        return Definition.inline(definition, files);
    }

    @Override
    protected Map<String, Object> definition(ModelSpec spec) {
        return Definition.unpack(spec.definition());
    }

    @Override
    protected Map<String, Object> definition(ModelSpec spec, Map<String, Path> folders) {
        return folders.containsKey(Project.ROLE) ? new Project(spec.definition()).describe(folders) : definition(spec);
    }

    @Override
    protected String placeOfCode() {
        return Definition.PLACE;
    }

    @Override
    protected Launch launch(Numerics numerics) {
        return environments.atStart().launch(numerics);
    }

    @Override
    protected Launch launch(Numerics numerics, Map<String, Path> folders) {
        return environments.forModel(folders, line -> {}).launch(numerics);
    }
}
