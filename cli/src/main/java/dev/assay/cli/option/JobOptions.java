package dev.assay.cli.option;

import dev.assay.client.home.EngineSetup;
import dev.assay.client.home.Home;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.CheckedSweep;
import dev.assay.client.packing.JobFile;
import dev.assay.client.packing.SetOption;
import dev.assay.workflow.sweep.SweepSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that name a job and its data. */
public final class JobOptions {
    @Parameters(paramLabel = "JOB", description = "The job file, in YAML or JSON.")
    private Path job = Path.of("");

    @Option(names = "--data", paramLabel = "PATH", description = "The data, in place of the file's data.path.")
    private @Nullable Path data;

    @Option(names = "--repack", description = "Pack the data again, even if it has not changed.")
    private boolean repack;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A value in place of the file's, or for a sweep several: KEY=A,B,C.")
    private List<String> set = new ArrayList<>();

    @Mixin
    private PythonOption unusedPython = new PythonOption();

    /** Reads the job and checks it against its data. That takes no cluster. */
    public CheckedJob check() throws IOException {
        return new CheckedJob(home(), new JobFile(job, SetOption.each(set)), data, repack);
    }

    /** Reads one job for each combination of the values. That takes no cluster either. */
    public CheckedSweep checkSweep() throws IOException {
        return new CheckedSweep(home(), job, SetOption.combinations(set, SweepSpec.MOST_JOBS), data, repack);
    }

    private static Home home() throws IOException {
        Home home = Home.fromEnvironment();
        EngineSetup.defaultToPythonOf(home);
        return home;
    }
}
