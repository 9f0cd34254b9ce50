package dev.assay.executor.pytorch;

import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.process.Launch;
import dev.assay.executor.process.ProcessExecutor;
import dev.assay.executor.process.Sandbox;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Trains the {@code nn.Module} that a Python file builds. */
public final class PyTorchExecutor extends ProcessExecutor {
    private final Supplier<String> interpreter;

    /** Uses the interpreter that the property {@code assay.python} or else {@code ASSAY_PYTHON} names, or {@code python3}. */
    public PyTorchExecutor() {
        this.interpreter = () -> Optional.ofNullable(System.getProperty("assay.python", System.getenv("ASSAY_PYTHON")))
                .filter(name -> !name.isEmpty())
                .orElse("python3");
    }

    public PyTorchExecutor(String interpreter, Sandbox sandbox) {
        super(sandbox);
        this.interpreter = () -> interpreter;
    }

    @Override
    public String name() {
        return "pytorch";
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
    protected String placeOfCode() {
        return Definition.PLACE;
    }

    @Override
    protected Launch launch(Numerics numerics) {
        return Interpreter.named(interpreter.get()).launch(numerics);
    }
}
