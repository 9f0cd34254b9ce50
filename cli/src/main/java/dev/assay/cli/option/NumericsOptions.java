package dev.assay.cli.option;

import dev.assay.client.console.ClientException;
import dev.assay.client.home.EngineSetup;
import dev.assay.client.home.Home;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.WarmUp;
import dev.assay.executor.Numerics;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that decide a process's numeric profile. */
public final class NumericsOptions {
    enum Mode {
        NATIVE,
        PORTABLE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(names = "--device", paramLabel = "DEVICE", description = "cpu (the default), or cuda:N.")
    private @Nullable String device;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "Threads to compute with (default: 1). It changes the bits.")
    private @Nullable Integer threads;

    @Option(
            names = "--numerics",
            paramLabel = "native|portable",
            description = "portable keeps to instructions that unlike CPUs share, at a cost in speed.")
    private @Nullable Mode mode;

    @Mixin
    private PythonOption unusedPython = new PythonOption();

    /** The numerics, if any of the options was given. */
    public Optional<Numerics> given() {
        return device == null && threads == null && mode == null ? Optional.empty() : Optional.of(numerics());
    }

    public Numerics numerics() {
        try {
            return new Numerics(
                    "cuda".equals(device) ? "cuda:0" : Objects.requireNonNullElse(device, Numerics.DEFAULT.device()),
                    Objects.requireNonNullElse(threads, Numerics.DEFAULT.threads()),
                    mode == Mode.PORTABLE);
        } catch (IllegalArgumentException e) {
            throw ClientException.badInput(Text.harmless(e.getMessage()) + ".");
        }
    }

    /** The executors, with their engines loaded and the process warm. */
    public Engines startEngines() throws IOException {
        return startEngines(UnaryOperator.identity());
    }

    /** The same for some of the installed executors. */
    public Engines startEngines(UnaryOperator<Engines> choice) throws IOException {
        EngineSetup.defaultToPythonOf(Home.fromEnvironment());
        Engines engines = choice.apply(EngineSetup.installed(numerics()));
        try {
            engines.start();
        } catch (IllegalStateException e) {
            throw ClientException.badInput(Stream.concat(Stream.of(e), Stream.of(e.getSuppressed()))
                    .map(Throwable::getMessage)
                    .collect(Collectors.joining("\n")));
        }
        WarmUp.run();
        return engines;
    }
}
