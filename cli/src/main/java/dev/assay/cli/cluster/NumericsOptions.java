package dev.assay.cli.cluster;

import dev.assay.cli.terminal.CommandException;
import dev.assay.executor.Numerics;
import dev.assay.training.Engines;
import dev.assay.training.WarmUp;
import dev.assay.workflow.message.Text;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that decide a process's numeric profile. */
public final class NumericsOptions {
    enum Mode {
        NATIVE,
        PORTABLE
    }

    @Option(names = "--device", paramLabel = "DEVICE", description = "cpu (the default), or cuda:N.")
    private String device = Numerics.DEFAULT.device();

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "Threads to compute with (default: 1). It changes the bits.")
    private int threads = Numerics.DEFAULT.threads();

    @Option(
            names = "--numerics",
            paramLabel = "native|portable",
            description = "portable keeps to instructions that unlike CPUs share, at a cost in speed.")
    private Mode mode = Mode.NATIVE;

    public Numerics numerics() {
        try {
            return new Numerics(device.equals("cuda") ? "cuda:0" : device, threads, mode == Mode.PORTABLE);
        } catch (IllegalArgumentException e) {
            throw CommandException.badInput(Text.harmless(e.getMessage()) + ".");
        }
    }

    /** The executors, with their engines loaded and the process warm. */
    public Engines startEngines() {
        Engines engines = Engines.installed(numerics());
        try {
            engines.start();
        } catch (IllegalStateException e) {
            throw CommandException.badInput(String.valueOf(e.getMessage()));
        }
        WarmUp.run();
        return engines;
    }

    static List<String> arguments(Numerics numerics) {
        return List.of(
                "--device", numerics.device(),
                "--threads", Integer.toString(numerics.threads()),
                "--numerics", numerics.portable() ? "portable" : "native");
    }
}
