package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine;

/** The entry point of {@code bench/run}. */
@CommandLine.Command(
        name = "bench/run",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            Speed.class,
            Throughput.class,
            VerificationCost.class,
            Latency.class,
            Breakdown.class,
            Compression.class,
            Aggregates.class,
            Straggler.class,
            ManyHosts.class,
            LargeModel.class,
            ManyRows.class,
            ManyRounds.class,
            Disk.class,
            Chaos.class
        })
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    /** A sandbox that is also cleaned away on Ctrl-C. */
    static ScratchHome sandbox() throws IOException {
        ScratchHome sandbox = new ScratchHome(Path.of(System.getProperty("assay.root", ".")));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                sandbox.close();
            } catch (IOException e) {
                System.err.println("could not clean up " + sandbox.folder() + ": " + e);
            }
        }));
        return sandbox;
    }
}
