package dev.assay.cli.command;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.client.connection.Connection;
import dev.assay.client.home.Home;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.Jobs;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.JobFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The job of {@code examples/digits}, which the build puts inside the program. */
public final class DemoJob {
    private DemoJob() {}

    /** Writes the job and its data into the folder. */
    public static JobFile unpack(Path folder) throws IOException {
        for (String name : List.of("job.yaml", "digits.csv")) {
            try (InputStream in = requireNonNull(DemoJob.class.getResourceAsStream("/demo/" + name))) {
                Files.copy(in, folder.resolve(name));
            }
        }
        return new JobFile(folder.resolve("job.yaml"));
    }

    /** Starts the job in a new home, with this change to its input. */
    public static JobHandle start(Home home, Connection cluster, Consumer<JsonNode> change) throws IOException {
        try (CheckedJob checked = new CheckedJob(home, unpack(home.root()), null, false)) {
            JsonNode input = checked.pack(cluster.vault());
            change.accept(input);
            return new JobHandle(cluster, Jobs.start(cluster.client(), cluster.jobs(), input, "digits", null));
        }
    }
}
