package dev.assay.compute.model;

import dev.assay.executor.Executor;
import dev.assay.executor.FileExecutor;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import dev.assay.executor.Numerics;
import dev.assay.executor.Spelling;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.work.Recipe;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The executors of this process, and the numerics that it runs them with. */
public final class Engines {
    private static final Logger LOG = LoggerFactory.getLogger(Engines.class);

    private final SortedMap<String, Executor> executors = new TreeMap<>();
    private final Numerics numerics;
    private final ModelFolders folders;

    public Engines(Iterable<? extends Executor> executors, Numerics numerics) {
        this(executors, numerics, ModelFolders.ofOwner(null));
    }

    private Engines(Iterable<? extends Executor> executors, Numerics numerics, ModelFolders folders) {
        this.folders = folders;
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

    /** The same executors, with the models' files from there. */
    public Engines with(ModelFolders other) {
        return new Engines(executors.values(), numerics, other);
    }

    public ModelFolders folders() {
        return folders;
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
        return open(recipe.executor(), recipe.model());
    }

    public Model open(Computation computation) {
        return open(computation.executor(), computation.model());
    }

    public Model open(String name, ModelSpec spec) {
        return executor(name) instanceof FileExecutor withFiles
                ? withFiles.open(ownPart(spec), folders.of(spec.definition()), numerics)
                : executor(name).open(spec, numerics);
    }

    /** A model that has passed its check, as it has to be tried from now on. */
    public record Fit(ModelSpec spec, ModelSummary summary) {}

    /** As {@link Executor#check}. Where it may be Assay's choice of rows that fails, others are tried. */
    public Fit fit(String name, ModelSpec spec, int batchRows) {
        try {
            return new Fit(spec, check(name, spec));
        } catch (InvalidModelException e) {
            if (!e.onMadeUpRows()) {
                throw e;
            }
            return new Fit(spec.withTrialRows(batchRows), check(name, spec.withTrialRows(batchRows)));
        }
    }

    private ModelSummary check(String name, ModelSpec spec) {
        return executor(name) instanceof FileExecutor withFiles
                ? withFiles.check(ownPart(spec), folders.of(spec.definition()))
                : executor(name).check(spec);
    }

    /** As {@link FileExecutor#provision}. */
    public void provision(String name, Map<String, Object> definition, Consumer<String> say) {
        if (executor(name) instanceof FileExecutor withFiles) {
            withFiles.provision(PackedFolder.without(definition), folders.of(definition), numerics, say);
        }
    }

    private static ModelSpec ownPart(ModelSpec spec) {
        return spec.withDefinition(PackedFolder.without(spec.definition()));
    }

    /** The numerics for people to read. */
    public String describe() {
        return numerics.device() + ", " + numerics.threads() + (numerics.threads() == 1 ? " thread" : " threads")
                + (numerics.portable() ? ", portable" : "");
    }
}
