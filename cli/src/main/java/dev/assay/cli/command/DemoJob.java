package dev.assay.cli.command;

import static java.util.Objects.requireNonNull;

import dev.assay.client.packing.JobFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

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
}
