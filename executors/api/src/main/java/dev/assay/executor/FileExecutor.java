package dev.assay.executor;

import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An executor whose models have files: code, or a pretrained base. They travel encrypted and by hash, in folders that
 * each have a role. A method's {@code folders} say where those lie on this machine, to be read only.
 */
public interface FileExecutor extends Executor {
    /** The role of a frozen pretrained model, which is in no checkpoint. */
    String BASE = "base";

    /** The role of the folder of {@link Findings#samples}, and its one file, which has a line for each. */
    String SAMPLES = "samples";

    String SAMPLES_FILE = ".samples.jsonl";

    /**
     * Finds the files, on the owner's machine alone. It may download them, and runs none of the owner's code.
     *
     * @param paths turns a path in the job file into one on this machine
     * @param say tells the owner what takes long
     * @return by role, each file under its name in the folder, with slashes
     * @throws InvalidModelException if they are missing or too large
     */
    Map<String, Map<String, Path>> files(
            Map<String, Object> definition, Function<String, Path> paths, Consumer<String> say);

    /**
     * Makes this machine ready to run the model, which may mean installing what it needs.
     *
     * @throws IllegalStateException saying what the machine lacks
     */
    void provision(Map<String, Object> definition, Map<String, Path> folders, Numerics numerics, Consumer<String> say);

    /**
     * Looks at the owner's rows before a job starts. It reads no more of them than it needs.
     *
     * @throws InvalidModelException as {@link #check} does
     * @throws InvalidRowException for a row that the model cannot take
     */
    Findings examine(ModelSpec spec, Map<String, Path> folders, Iterator<Batch> training, Iterator<Batch> heldOut);

    ModelSummary check(ModelSpec spec, Map<String, Path> folders);

    Model open(ModelSpec spec, Map<String, Path> folders, Numerics numerics);

    /** How a trained model is saved, where that is more than its weights. The folders are fetched only if asked for. */
    default Optional<SavedModel> save(
            Map<String, Object> definition, List<String> classes, Supplier<Map<String, Path>> folders) {
        return Optional.empty();
    }

    /**
     * What the rows showed.
     *
     * @param settings are added to the definition, which is not encrypted
     * @param samples records to stand in for made-up ones, for a model that cannot invent any. Every host gets them.
     */
    record Findings(Map<String, Object> settings, List<String> notes, List<String> samples) {}

    /**
     * The files from which a library loads a trained model.
     *
     * @param weightsFile the name for the trained tensors
     * @param beside the other files, by name
     * @param misleading files that the library would take for a part of this model, if an earlier job has left them
     * @param card the metadata at the top of its model card
     */
    record SavedModel(
            String weightsFile, Map<String, byte[]> beside, List<String> misleading, Map<String, Object> card) {}
}
