package dev.assay.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.cli.cluster.Home;
import dev.assay.dataset.Schema;
import dev.assay.executor.Numerics;
import dev.assay.store.Vault;
import dev.assay.training.Engines;
import dev.assay.training.Fit;
import dev.assay.workflow.spec.JobSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A job that fits its data, on its way to being packed. */
public final class CheckedJob implements AutoCloseable {
    private final JobFile file;
    private final JobData data;
    private final Fit fit;

    public CheckedJob(Home home, JobFile file, Path data, boolean repack) throws IOException {
        this.file = file;
        this.data = new JobData(home, file.spec(), data, repack);
        Schema schema = this.data.schema();
        List<Integer> shardRows = this.data.shardRows();
        this.fit = file.located(() -> Fit.of(file.spec(), schema, shardRows, Engines.installed(Numerics.DEFAULT)));
    }

    public JobSpec spec() {
        return file.spec();
    }

    public Fit fit() {
        return fit;
    }

    /** Packs the data unless the store has it, and returns the workflow's input. */
    public JsonNode pack(Vault vault) throws IOException {
        return file.input(data.pack(vault));
    }

    @Override
    public void close() {
        data.close();
    }
}
