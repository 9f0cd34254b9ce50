package dev.assay.client.packing;

import static java.util.Objects.requireNonNull;

import dev.assay.activities.registry.JobDirectory;
import dev.assay.audit.text.FileErrors;
import dev.assay.audit.text.Shell;
import dev.assay.client.console.Console;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.ModelInputs;
import dev.assay.executor.Tensors;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.WeightsSpec;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The weights that a job's {@code model.weights} names, on their way to being packed. */
final class GivenWeights {
    private static final String KEEP =
            "To encode these rows as the model's were, add keepEncoding: true to model.weights.";

    private final JobFile file;
    private final WeightsSpec spec;
    private @Nullable Tensors fromFile;

    GivenWeights(JobFile file, WeightsSpec spec) {
        this.file = file;
        this.spec = spec;
    }

    boolean needsTheStoreForItsEncoding() {
        return spec.keepEncoding() != null && spec.job() != null;
    }

    /** Missing unless the job is to keep it. */
    @Nullable
    ModelInputs encodingBesideTheFile() {
        String named = spec.file();
        return spec.keepEncoding() == null || named == null
                ? null
                : file.located(() -> inputsBeside(path(named))
                        .orElseThrow(() -> new InvalidJobException(
                                WeightsSpec.PLACE + ".keepEncoding",
                                "takes a " + ModelInputs.MODEL_FILE + " with the " + ModelInputs.FILE
                                        + " beside it that Assay wrote. Name such a folder, or an earlier job.")));
    }

    ModelInputs encodingOfTheJob(Vault vault, @Nullable JobDirectory jobs) {
        return file.located(() -> inputsOf(model(ended(jobs, requireNonNull(spec.job()))), vault));
    }

    /** That takes no cluster. An earlier job's weights are checked when they are packed. */
    void checkFile(JobData data) {
        String named = spec.file();
        fromFile = named == null ? null : file.located(() -> read(path(named), data));
    }

    /** Seals the weights to the owner, and returns the {@code model.weights} that refers to them. */
    WeightsSpec pack(JobData data, Vault vault, @Nullable JobDirectory jobs) {
        String job = spec.job();
        Tensors weights = job == null ? fromFile : file.located(() -> take(ended(jobs, job), data, vault));
        if (weights == null) {
            return spec;
        }
        byte[] bytes = Safetensors.encode(weights);
        return spec.with(new Weights(vault.seal(bytes, Purpose.WEIGHTS), Sha256.of(bytes)));
    }

    private Path path(String named) {
        if (named.indexOf('\0') >= 0) {
            throw invalid("names no file. Name a safetensors file.");
        }
        Path path = Files.isDirectory(file.resolve(named))
                ? file.resolve(named).resolve(ModelInputs.MODEL_FILE)
                : file.resolve(named);
        if (!Files.isRegularFile(path)) {
            throw invalid("there is no file " + Text.harmless(path.toString())
                    + ". Name a safetensors file, or an earlier job as in weights: {job: ID}.");
        }
        return path;
    }

    private Tensors read(Path path, JobData data) {
        String source = Text.harmless(path.toString());
        Tensors weights;
        try {
            weights = data.match(Safetensors.read(path), spec.fresh());
        } catch (IOException e) {
            throw invalid("cannot read " + FileErrors.describe(e));
        } catch (IllegalArgumentException e) {
            throw invalid(source + ": " + e.getMessage());
        }
        inputsBeside(path).ifPresent(before -> note(source, data.changeFrom(before)));
        return weights;
    }

    private static JobStatus ended(@Nullable JobDirectory jobs, String id) {
        String place = WeightsSpec.PLACE + ".job";
        JobEntry entry = jobs == null ? null : jobs.find(id).orElse(null);
        if (jobs == null || entry == null) {
            throw new InvalidJobException(
                    place, "there is no job '" + Text.harmless(id) + "'. 'assay jobs' lists them.");
        }
        if (entry.ending() == null) {
            throw new InvalidJobException(
                    place,
                    "job " + Text.harmless(id) + " has not ended. 'assay result " + Shell.word(id) + "' waits for it.");
        }
        return jobs.awaitArchive(entry).result();
    }

    private Tensors take(JobStatus earlier, JobData data, Vault vault) {
        String source = "job " + Text.harmless(earlier.id());
        JobStatus.Stored stored = model(earlier);
        DataChange change = data.changeFrom(inputsOf(stored, vault));
        // Whoever starts some tensors anew knows that the data is of another kind.
        if (change.meaning().isPresent() && spec.fresh().isEmpty()) {
            throw invalid(source + " was trained on other classes or inputs: "
                    + change.meaning().get()
                    + ". " + KEEP
                    + " Or list the layers that this concerns in model.weights.fresh, to start them anew. If only a name has"
                    + " changed, name the file that 'assay result " + Shell.word(earlier.id())
                    + " --out DIR' writes.");
        }
        try {
            Tensors delivered = Safetensors.decode(vault.open(stored.weights(), Purpose.WEIGHTS));
            Tensors weights = data.match(new Safetensors.Contents(delivered, Map.of()), spec.fresh());
            note(source, change);
            return weights;
        } catch (IllegalArgumentException e) {
            throw invalid(source + ": " + e.getMessage());
        }
    }

    private static JobStatus.Stored model(JobStatus earlier) {
        JobStatus.Stored stored = earlier.stored();
        if (stored == null || !earlier.state().hasModel()) {
            throw invalid("job " + Text.harmless(earlier.id()) + " is " + earlier.state()
                    + ", and has no model. Name one that completed or was stopped, or use 'assay continue'.");
        }
        return stored;
    }

    private static ModelInputs inputsOf(JobStatus.Stored model, Vault vault) {
        return ModelInputs.of(Manifest.open(vault, model.dataset()).schema());
    }

    private static Optional<ModelInputs> inputsBeside(Path model) {
        return model.endsWith(ModelInputs.MODEL_FILE)
                ? ModelInputs.read(model.resolveSibling(ModelInputs.FILE))
                : Optional.empty();
    }

    private static void note(String source, DataChange change) {
        Optional<String> other = change.meaning().map(how -> "other classes or inputs: " + how);
        if (other.isPresent() || change.rescaled()) {
            String rescaled =
                    "rows with other means and scales. This job scales by its own, so the weights may do worse at first";
            Console.say("note: " + source + " was trained on " + other.orElse(rescaled) + ". " + KEEP);
        }
    }

    private static InvalidJobException invalid(String problem) {
        return new InvalidJobException(WeightsSpec.PLACE, problem);
    }
}
