package dev.assay.executor.pytorch;

import dev.assay.executor.Numerics;
import dev.assay.executor.process.Launch;
import dev.assay.executor.process.ProcessFileExecutor;
import dev.assay.executor.process.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** An executor whose models run in Assay's own package {@code assay_pytorch}. */
abstract class PythonExecutor extends ProcessFileExecutor {
    private final Environments environments;

    /** {@code modules} are those that a Python has to have for it. */
    PythonExecutor(List<String> modules) {
        this.environments = new Environments(modules);
    }

    PythonExecutor(List<String> modules, String interpreter, Sandbox sandbox) {
        super(sandbox);
        this.environments = new Environments(interpreter, modules);
    }

    @Override
    public boolean accumulatesGradients() {
        return true;
    }

    @Override
    public boolean weighsClasses() {
        return true;
    }

    @Override
    public boolean computesExactly() {
        return true;
    }

    @Override
    public void provision(
            Map<String, Object> definition, Map<String, Path> folders, Numerics numerics, Consumer<String> say) {
        var unused = environments.forModel(folders, say);
    }

    @Override
    protected Launch launch(Numerics numerics) {
        return environments.atStart().launch(numerics);
    }

    @Override
    protected Launch launch(Numerics numerics, Map<String, Path> folders) {
        return environments.forModel(folders, line -> {}).launch(numerics);
    }

    /** The Python that fetches a base, which is installed only if it is asked for. */
    final Supplier<Interpreter> python(Consumer<String> say) {
        return () -> environments.forModel(Map.of(), say);
    }
}
