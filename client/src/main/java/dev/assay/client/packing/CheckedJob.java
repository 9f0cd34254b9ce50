package dev.assay.client.packing;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.Home;
import dev.assay.compute.model.CheckedRecipe;
import dev.assay.dataset.ModelInputs;
import dev.assay.dataset.reading.DataSources;
import dev.assay.store.Vault;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.WeightsSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job that fits its data, on its way to being packed. Checking it takes no cluster. */
public final class CheckedJob implements AutoCloseable {
    private final Home home;
    private final JobFile file;
    private final boolean repack;
    private final @Nullable DataSources sources;
    private final PackedModel model;
    private final @Nullable GivenWeights weights;

    /** Missing for as long as the encoding to keep is in a store that has not been asked. */
    private @Nullable JobData data;

    /** The path, if there is one, takes the place of the file's {@code data.path}. */
    public CheckedJob(Home home, JobFile file, @Nullable Path path, boolean repack) throws IOException {
        if (file.spec().isResident() && path != null) {
            throw ClientException.badInput(
                    "--data cannot replace data.resident, whose rows stay on their hosts. Leave it out.");
        }
        if (file.losesMomentum()) {
            Console.say(
                    "note: With a key under training.optimizer, SGD has no momentum, where without one it has 0.9. Add --set training.optimizer.momentum=0.9 to keep that.");
        }
        this.home = home;
        this.file = file;
        this.repack = repack;
        this.sources = file.spec().isResident() ? null : file.sources(path == null ? file.dataPath() : path);
        this.model = new PackedModel(home, file, sources);
        WeightsSpec given = file.spec().weights();
        this.weights = given == null ? null : new GivenWeights(file, given);
        if (weights == null || !weights.needsTheStoreForItsEncoding()) {
            this.data = read(weights == null ? null : weights.encodingBesideTheFile());
        }
    }

    public JobSpec spec() {
        return file.spec();
    }

    /** Empty for resident data. For a job that keeps an earlier job's encoding, ask once it is packed. */
    public Optional<CheckedRecipe> fit() {
        return Optional.ofNullable(data).flatMap(JobData::fit);
    }

    /** Packs the data unless the store has it, and any given weights, and returns the workflow's input. */
    public JsonNode pack(Vault vault, @Nullable JobDirectory earlierJobs) throws IOException {
        JobData rows = data == null ? read(requireNonNull(weights).encodingOfTheJob(vault, earlierJobs)) : data;
        data = rows;
        WeightsSpec packed = weights == null ? null : weights.pack(rows, vault, earlierJobs);
        JsonNode input = model.pack(file.input(rows.pack(vault)), vault, repack);
        if (packed != null) {
            input.withObjectProperty("model").set("weights", Json.MAPPER.valueToTree(packed));
        }
        return input;
    }

    /** The same where there are no earlier jobs to start from. */
    public JsonNode pack(Vault vault) throws IOException {
        return pack(vault, null);
    }

    @Override
    public void close() {
        if (data != null) {
            data.close();
        }
    }

    private JobData read(@Nullable ModelInputs kept) throws IOException {
        JobData rows = sources == null
                ? new JobData.Resident()
                : new PackedData(home, file, model, sources.keeping(kept), repack);
        if (weights != null) {
            weights.checkFile(rows);
        }
        return rows;
    }
}
