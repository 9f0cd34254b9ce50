package dev.assay.client.packing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.audit.text.Shell;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.Home;
import dev.assay.compute.model.CheckedRecipe;
import dev.assay.compute.model.Engines;
import dev.assay.dataset.Schema;
import dev.assay.executor.Numerics;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.WeightsSpec;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A job that fits its data, on its way to being packed. */
public final class CheckedJob implements AutoCloseable {
    private final JobFile file;
    private final @Nullable JobData data;
    private final @Nullable CheckedRecipe fit;
    private final @Nullable GivenWeights weights;

    /** For a job whose rows stay on their hosts. The coordinator fits it to them, once they are surveyed. */
    public CheckedJob(JobFile file) {
        this.file = file;
        this.data = null;
        this.fit = null;
        WeightsSpec given = file.spec().weights();
        this.weights = given == null ? null : new GivenWeights(file, given, null);
    }

    public CheckedJob(Home home, JobFile file, Path path, boolean repack) throws IOException {
        this.file = file;
        JobData rows = new JobData(home, file.spec(), path, repack);
        Schema schema = rows.schema();
        List<Integer> shardRows = file.located(() -> {
            try {
                return rows.shardRows();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        Engines engines = Engines.installed(Numerics.DEFAULT);
        CheckedRecipe found = file.located(() -> CheckedRecipe.of(file.spec(), schema, shardRows, engines));
        WeightsSpec given = file.spec().weights();
        this.data = rows;
        this.fit = found;
        this.weights = given == null
                ? null
                : new GivenWeights(
                        file, given, new GivenWeights.Target(ModelInputs.of(schema), found.recipe(), engines));
    }

    /**
     * Reads a job and checks it against its data. That takes no cluster.
     *
     * @param data in place of the file's {@code data.path}
     */
    public static CheckedJob read(Home home, Path job, @Nullable Path data, boolean repack) throws IOException {
        JobFile file = new JobFile(job);
        if (!file.spec().isResident()) {
            return new CheckedJob(home, file, data == null ? file.dataPath() : data, repack);
        }
        if (data != null) {
            throw ClientException.badInput(
                    "--data cannot replace data.resident, whose rows stay on their hosts. Leave it out.");
        }
        return new CheckedJob(file);
    }

    public JobSpec spec() {
        return file.spec();
    }

    /** Empty for resident data. */
    public Optional<CheckedRecipe> fit() {
        return Optional.ofNullable(fit);
    }

    /** Packs the data unless the store has it, and any given weights, and returns the workflow's input. */
    public JsonNode pack(Vault vault, JobDirectory jobs) throws IOException {
        return pack(vault, id -> ended(jobs, id));
    }

    /** The same where there are no earlier jobs to start from. */
    public JsonNode pack(Vault vault) throws IOException {
        return pack(vault, id -> {
            throw noJob(id);
        });
    }

    private JsonNode pack(Vault vault, Function<String, JobStatus> endedJobs) throws IOException {
        WeightsSpec packed = weights == null ? null : weights.pack(vault, endedJobs);
        JsonNode input = file.input(data == null ? null : data.pack(vault));
        if (packed != null) {
            input.withObjectProperty("model").set("weights", Json.MAPPER.valueToTree(packed));
        }
        return input;
    }

    private static JobStatus ended(JobDirectory jobs, String id) {
        JobEntry entry = jobs.find(id).orElseThrow(() -> noJob(id));
        if (entry.ending() == null) {
            String shown = Text.harmless(id);
            throw new InvalidJobException(
                    WeightsSpec.PLACE + ".job",
                    "job " + shown + " has not ended. 'assay result " + Shell.word(id) + "' waits for it.");
        }
        return jobs.awaitArchive(entry).result();
    }

    private static InvalidJobException noJob(String id) {
        return new InvalidJobException(
                WeightsSpec.PLACE + ".job", "there is no job '" + Text.harmless(id) + "'. 'assay jobs' lists them.");
    }

    @Override
    public void close() {
        if (data != null) {
            data.close();
        }
    }
}
