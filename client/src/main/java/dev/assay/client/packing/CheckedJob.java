package dev.assay.client.packing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.Home;
import dev.assay.compute.model.CheckedRecipe;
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
    private final JobFile file;
    private final boolean repack;
    private final PackedModel model;
    private final JobData data;
    private final @Nullable GivenWeights weights;

    /** The path, if there is one, takes the place of the file's {@code data.path}. */
    public CheckedJob(Home home, JobFile file, @Nullable Path path, boolean repack) throws IOException {
        this.file = file;
        this.repack = repack;
        if (!file.spec().isResident()) {
            Path rows = path == null ? file.dataPath() : path;
            this.model = new PackedModel(home, file, rows);
            this.data = new PackedData(home, file, model, rows, repack);
        } else if (path == null) {
            this.model = new PackedModel(home, file, null);
            this.data = new JobData.Resident();
        } else {
            throw ClientException.badInput(
                    "--data cannot replace data.resident, whose rows stay on their hosts. Leave it out.");
        }
        WeightsSpec given = file.spec().weights();
        this.weights = given == null ? null : new GivenWeights(file, given, data);
    }

    public JobSpec spec() {
        return file.spec();
    }

    /** Empty for resident data. */
    public Optional<CheckedRecipe> fit() {
        return data.fit();
    }

    /** Packs the data unless the store has it, and any given weights, and returns the workflow's input. */
    public JsonNode pack(Vault vault, @Nullable JobDirectory earlierJobs) throws IOException {
        WeightsSpec packed = weights == null ? null : weights.pack(vault, earlierJobs);
        JsonNode input = model.pack(file.input(data.pack(vault)), vault, repack);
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
        data.close();
    }
}
