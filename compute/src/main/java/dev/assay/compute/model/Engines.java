package dev.assay.compute.model;

import dev.assay.executor.Executor;
import dev.assay.executor.Model;
import dev.assay.executor.Numerics;
import dev.assay.executor.Spelling;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.work.Recipe;
import java.nio.file.Path;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The executors of this process, and the numerics that it runs them with. */
public final class Engines {
    private static final Logger LOG = LoggerFactory.getLogger(Engines.class);

    private final SortedMap<String, Executor> executors = new TreeMap<>();
    private final Numerics numerics;

    public Engines(Iterable<? extends Executor> executors, Numerics numerics) {
        executors.forEach(executor -> this.executors.put(executor.name(), executor));
        this.numerics = numerics;
    }

    /**
     * Assay's own executors, and those in the home's {@code plugins} folder.
     *
     * @throws IllegalStateException if a plug-in cannot be loaded
     */
    public static Engines installed(Numerics numerics) {
        return installed(Plugins.folder(), numerics);
    }

    /** Assay's own executors, and those of the jars in this folder. */
    public static Engines installed(Path plugins, Numerics numerics) {
        return new Engines(Plugins.executors(plugins), numerics);
    }

    public Set<String> names() {
        return executors.keySet();
    }

    public Numerics numerics() {
        return numerics;
    }

    /**
     * Loads the engines now, so that a missing device is an error at start-up and not in a job. Those that run the
     * owner's code start with their first model: most machines never need them. One that works is enough, as not
     * every engine can use every device.
     */
    public void start() {
        try {
            executors.values().stream()
                    .filter(executor -> !executor.runsOwnersCode())
                    .forEach(executor -> executor.start(numerics));
        } catch (IllegalStateException failure) {
            if (executors.values().stream()
                    .filter(Executor::runsOwnersCode)
                    .noneMatch(executor -> starts(executor, failure))) {
                throw failure;
            }
            LOG.warn("Not every executor can run here: {}", failure.getMessage());
        }
    }

    private boolean starts(Executor executor, RuntimeException earlier) {
        try {
            executor.start(numerics);
            return true;
        } catch (IllegalStateException e) {
            earlier.addSuppressed(e);
            return false;
        }
    }

    /** Frees what the executors keep from one task to the next, such as an idle Python. Call it when a job is over. */
    public void release() {
        executors.values().forEach(Executor::release);
    }

    public Executor executor(String name) {
        Executor executor = executors.get(name);
        if (executor == null) {
            throw new InvalidJobException(
                    "model.executor",
                    "unknown executor '" + Text.harmless(name) + "'. " + Spelling.suggest(name, names()));
        }
        return executor;
    }

    public Model open(Recipe recipe) {
        return executor(recipe.executor()).open(recipe.model(), numerics);
    }

    public Model open(Computation computation) {
        return executor(computation.executor()).open(computation.model(), numerics);
    }

    /** The numerics for people to read. */
    public String describe() {
        return numerics.device() + ", " + numerics.threads() + (numerics.threads() == 1 ? " thread" : " threads")
                + (numerics.portable() ? ", portable" : "");
    }
}
