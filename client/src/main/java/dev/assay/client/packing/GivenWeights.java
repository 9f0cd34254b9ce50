package dev.assay.client.packing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.audit.text.FileErrors;
import dev.assay.audit.text.Shell;
import dev.assay.client.console.Console;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.Tensors;
import dev.assay.store.Vault;
import dev.assay.tensor.MatchedWeights;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.WeightsSpec;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.work.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The weights that a job's {@code model.weights} names, on their way to being packed. */
final class GivenWeights {
    private final JobFile file;
    private final WeightsSpec spec;
    /** Missing for resident data. The weights then go as they are, and the coordinator requires an exact fit. */
    private final @Nullable Target target;

    private final @Nullable Tensors fromFile;

    /** The model that the weights are for. */
    record Target(ModelInputs inputs, Recipe recipe, Engines engines) {}

    /** Checks a file at once, since that takes no cluster. An earlier job's weights are checked when they are packed. */
    GivenWeights(JobFile file, WeightsSpec spec, @Nullable Target target) {
        this.file = file;
        this.spec = spec;
        this.target = target;
        String named = spec.file();
        this.fromFile = named == null ? null : file.located(() -> read(named));
    }

    /** Seals the weights to the owner, and returns the {@code model.weights} that refers to them. */
    WeightsSpec pack(Vault vault, Function<String, JobStatus> endedJobs) {
        String job = spec.job();
        Tensors weights = job == null ? fromFile : file.located(() -> take(endedJobs.apply(job), vault));
        if (weights == null) {
            return spec;
        }
        byte[] bytes = Safetensors.encode(weights);
        return new WeightsSpec(
                spec.file(), job, spec.fresh(), new Weights(vault.seal(bytes, Purpose.WEIGHTS), Sha256.of(bytes)));
    }

    private Tensors read(String named) {
        if (named.indexOf('\0') >= 0) {
            throw invalid("names no file. Name a safetensors file.");
        }
        Path path = Files.isDirectory(file.resolve(named))
                ? file.resolve(named).resolve(ModelInputs.MODEL_FILE)
                : file.resolve(named);
        String source = Text.harmless(path.toString());
        if (!Files.isRegularFile(path)) {
            throw invalid("there is no file " + source
                    + ". Name a safetensors file, or an earlier job as in weights: {job: ID}.");
        }
        Tensors weights;
        try {
            weights = fit(Safetensors.read(path));
        } catch (IOException e) {
            throw invalid("cannot read " + FileErrors.describe(e));
        } catch (IllegalArgumentException e) {
            throw invalid(source + ": " + e.getMessage());
        }
        inputsBeside(path).ifPresent(before -> note(source, changeFrom(before)));
        return weights;
    }

    private Tensors take(JobStatus earlier, Vault vault) {
        String source = "job " + Text.harmless(earlier.id());
        JobStatus.Stored stored = earlier.stored();
        if (stored == null || !earlier.state().hasModel()) {
            throw invalid(
                    source + " is " + earlier.state() + ", and has no model. Name one that completed or was stopped.");
        }
        DataChange change =
                changeFrom(ModelInputs.of(Manifest.open(vault, stored.dataset()).schema()));
        // Whoever starts some tensors anew knows that the data is of another kind.
        if (change.meaning().isPresent() && spec.fresh().isEmpty()) {
            throw invalid(source + " was trained on other classes or inputs: "
                    + change.meaning().get()
                    + ". List the layers that this concerns in model.weights.fresh, to start them anew. If only a name has"
                    + " changed, name the file that 'assay result " + Shell.word(earlier.id())
                    + " --out DIR' writes.");
        }
        try {
            Tensors weights = fit(new Safetensors.Contents(
                    Safetensors.decode(vault.open(stored.weights(), Purpose.WEIGHTS)), Map.of()));
            note(source, change);
            return weights;
        } catch (IllegalArgumentException e) {
            throw invalid(source + ": " + e.getMessage());
        }
    }

    private DataChange changeFrom(ModelInputs before) {
        return DataChange.between(before, target == null ? before : target.inputs);
    }

    private Tensors fit(Safetensors.Contents saved) {
        if (target == null) {
            if (!spec.fresh().isEmpty()) {
                throw new InvalidJobException(
                        WeightsSpec.PLACE + ".fresh",
                        "cannot be used with data.resident. Give weights for the whole model.");
            }
            return saved.tensors();
        }
        try (Model model = target.engines.open(target.recipe)) {
            MatchedWeights transplant = MatchedWeights.into(model, target.recipe.seed(), saved, spec.fresh());
            transplant.notes().forEach(note -> Console.say("note: " + note));
            return transplant.weights();
        } catch (ModelException e) {
            throw new InvalidJobException("model", Text.passage(e.getMessage()));
        }
    }

    /** What Assay wrote beside the model, if this is one of its own. Another program's file of that name tells nothing. */
    private static Optional<ModelInputs> inputsBeside(Path model) {
        try {
            JsonNode document =
                    Json.MAPPER.readTree(model.resolveSibling(ModelInputs.FILE).toFile());
            return model.endsWith(ModelInputs.MODEL_FILE)
                            && document.hasNonNull("classes")
                            && document.hasNonNull("encoding")
                    ? Optional.of(Json.MAPPER.treeToValue(document, ModelInputs.class))
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static void note(String source, DataChange change) {
        change.meaning()
                .ifPresent(how -> Console.say("note: " + source + " was trained on other classes or inputs: " + how));
        if (change.meaning().isEmpty() && change.rescaled()) {
            Console.say(
                    "note: " + source + " was trained on rows with other means and scales. This job scales by its own,"
                            + " so the weights may do worse at first.");
        }
    }

    private static InvalidJobException invalid(String problem) {
        return new InvalidJobException(WeightsSpec.PLACE, problem);
    }
}
