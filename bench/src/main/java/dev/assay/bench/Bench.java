package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;

/** The entry point of {@code bench/run}. */
@CommandLine.Command(
        name = "bench/run",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {Throughput.class, Chaos.class, Backdoors.class, ExactLoss.class, Queueing.class})
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) {
        CommandLine commands = new CommandLine(new Bench());
        for (Class<?> topic : List.of(
                Overheads.class,
                TrainingChoices.class,
                Scale.class,
                FineTuningRuns.class,
                Links.class,
                IdleCost.class)) {
            CommandLine.getCommandMethods(topic, null).forEach(commands::addSubcommand);
        }
        System.exit(commands.execute(arguments));
    }

    /** A home that is also cleaned away on Ctrl-C. */
    static ScratchHome home() throws IOException {
        return home(Path.of(System.getProperty("assay.root", ".")));
    }

    /** The same for another checkout. */
    static ScratchHome home(Path root) throws IOException {
        ScratchHome home = new ScratchHome(root);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                home.close();
            } catch (IOException e) {
                System.err.println("could not clean up " + home.folder() + ": " + e);
            }
        }));
        return home;
    }
}
