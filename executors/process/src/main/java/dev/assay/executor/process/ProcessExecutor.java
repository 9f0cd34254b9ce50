package dev.assay.executor.process;

import dev.assay.executor.Executor;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import dev.assay.executor.Numerics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An executor that runs the owner's code in child processes, which hold no keys and speak the executor protocol. */
public abstract class ProcessExecutor implements Executor {
    // One for the JVM, so that the child which checked a model goes on to run it.
    private static final ChildPool POOL = new ChildPool();

    private final Supplier<Sandbox> sandbox;

    /** With the sandbox that {@code ASSAY_SANDBOX} asks for. */
    protected ProcessExecutor() {
        this.sandbox = Sandbox::fromEnvironment;
    }

    protected ProcessExecutor(Sandbox sandbox) {
        this.sandbox = () -> sandbox;
    }

    /**
     * How to start a child. This is called for every model that is opened, so it should be quick.
     *
     * @throws IllegalStateException saying what this machine lacks and how to get it
     */
    protected abstract Launch launch(Numerics numerics);

    /**
     * The definition as the child gets it.
     *
     * @throws InvalidModelException for a mistake that can be seen without a child
     */
    protected Map<String, Object> definition(ModelSpec spec) {
        return spec.definition();
    }

    /** Where in the job file a failure of the model's code is reported. */
    protected String placeOfCode() {
        return "model";
    }

    @Override
    public final boolean runsOwnersCode() {
        return true;
    }

    @Override
    public final ModelSummary check(ModelSpec spec) {
        return checking(() -> DeterminismCheck.run(model(spec, Numerics.DEFAULT), spec, placeOfCode()));
    }

    /** Runs a check, and reports what fails in it at its place in the job file. */
    final <T> T checking(Supplier<T> check) {
        try {
            return check.get();
        } catch (ModelException e) {
            throw new InvalidModelException(placeOfCode(), String.valueOf(e.getMessage()));
        } catch (CancellationException e) {
            throw e;
        } catch (IllegalStateException e) {
            throw new InvalidModelException("model.executor", String.valueOf(e.getMessage()));
        }
    }

    @Override
    public final void start(Numerics numerics) {
        POOL.with(purpose(launch(numerics), numerics, null), child -> child);
    }

    @Override
    public final void checkExactArithmetic(Numerics numerics) {
        if (!computesExactly()) {
            Executor.super.checkExactArithmetic(numerics);
        }
        Message check = Message.of("checkExact").with("exact", Numerics.EXACT);
        POOL.with(purpose(launch(numerics), numerics, null), child -> child.ask(check, "checked"));
    }

    @Override
    public Optional<String> caveat() {
        String exposed = "models run without a sandbox and can read this user's files, as ";
        return sandbox.get() == Sandbox.OFF
                ? Optional.of(exposed + "ASSAY_SANDBOX is 'off'.")
                : Sandbox.obstacle().map(why -> exposed + why + ". Install bubblewrap, and allow user namespaces.");
    }

    @Override
    public final Model open(ModelSpec spec, Numerics numerics) {
        return model(spec, numerics);
    }

    @Override
    public final void release() {
        POOL.release();
    }

    private ChildModel model(ModelSpec spec, Numerics numerics) {
        return model(spec, definition(spec), launch(numerics), numerics);
    }

    final ChildModel model(ModelSpec spec, Map<String, Object> definition, Launch launch, Numerics numerics) {
        Message load = Message.of("load")
                .with("definition", definition)
                .with("inputShape", spec.inputShape())
                .with("tokens", spec.tokens())
                .with("labelShape", spec.labelShape())
                .with("classes", spec.classes());
        if (spec.records() != null) {
            load.with("records", spec.records());
        }
        if (spec.exact() != null) {
            load.with("exact", spec.exact());
        }
        if (spec.classWeights() != null) {
            load.with("classWeights", spec.classWeights());
        }
        return new ChildModel(spec, POOL, purpose(launch, numerics, load));
    }

    private ChildPool.Purpose purpose(Launch launch, Numerics numerics, @Nullable Message load) {
        return new ChildPool.Purpose(sandbox.get().around(launch, numerics), numerics, load);
    }
}
