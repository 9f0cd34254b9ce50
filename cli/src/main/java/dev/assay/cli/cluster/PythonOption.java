package dev.assay.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/**
 * The interpreter of the {@code pytorch} executor, which learns of it through a system property. A local cluster keeps
 * the one that it was last given, as it keeps its numerics.
 */
public final class PythonOption {
    private static final String PROPERTY = "assay.python";
    private static final String KEPT = "python-interpreter";

    @Option(
            names = "--python",
            paramLabel = "PATH",
            description = "The Python that has PyTorch (default: ASSAY_PYTHON, the local cluster's, or python3).")
    void choose(String interpreter) {
        System.setProperty(PROPERTY, interpreter);
    }

    /** Takes the local cluster's interpreter, unless one is named. */
    public void defaultToThatOfCluster(Home home) {
        named().or(() -> kept(home)).ifPresent(this::choose);
    }

    /** The option for a process of the local cluster. */
    static List<String> forCluster(Home home) throws IOException {
        Optional<String> interpreter = named().or(() -> kept(home));
        if (interpreter.isEmpty()) {
            return List.of();
        }
        WholeFile.write(home.file(KEPT), interpreter.get().getBytes(UTF_8));
        return List.of("--python", interpreter.get());
    }

    /** Links are not followed: a virtual environment's interpreter is one. */
    private static Optional<String> named() {
        return Optional.ofNullable(System.getProperty(PROPERTY, System.getenv("ASSAY_PYTHON")))
                .filter(name -> !name.isEmpty())
                .map(name -> name.contains(File.separator)
                        ? Path.of(name).toAbsolutePath().toString()
                        : name);
    }

    private static Optional<String> kept(Home home) {
        Path file = home.root().resolve(KEPT);
        try {
            return Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
