package dev.assay.executor.pytorch;

import dev.assay.executor.ModelSpec;
import dev.assay.executor.process.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Trains the {@code nn.Module} that a Python file builds, or a list of layers. */
public final class PyTorchExecutor extends PythonExecutor {
    private static final List<String> MODULES = List.of("torch");

    /** Uses the interpreter that the property {@code assay.python} or else {@code ASSAY_PYTHON} names, or finds one. */
    public PyTorchExecutor() {
        super(MODULES);
    }

    public PyTorchExecutor(String interpreter, Sandbox sandbox) {
        super(MODULES, interpreter, sandbox);
    }

    @Override
    public String name() {
        return "pytorch";
    }

    @Override
    public Map<String, Map<String, Path>> files(
            Map<String, Object> definition, Function<String, Path> paths, Consumer<String> say) {
        return LayerList.isIn(definition) ? Map.of() : new Project(definition).files(paths, python(say));
    }

    @Override
    public Map<String, Object> inline(Map<String, Object> definition, Function<String, Path> files) {
        return LayerList.isIn(definition) ? definition : Definition.inline(definition, files);
    }

    @Override
    protected Map<String, Object> definition(ModelSpec spec) {
        return LayerList.isIn(spec.definition()) ? LayerList.describe(spec) : Definition.unpack(spec.definition());
    }

    @Override
    protected Map<String, Object> definition(ModelSpec spec, Map<String, Path> folders) {
        return folders.containsKey(Project.ROLE) ? new Project(spec.definition()).describe(folders) : definition(spec);
    }

    @Override
    protected String placeOfCode() {
        return Definition.PLACE;
    }
}
