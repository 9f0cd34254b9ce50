package dev.assay.temporal.local;

import com.google.common.base.Ascii;
import dev.assay.executor.StateFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Finds the servers' programs: on the PATH, or else in a cache of the user's, where it installs them from conda-forge
 * if micromamba, mamba or conda is on the PATH.
 */
public final class Programs {

    public static final CondaPackage TEMPORAL = new CondaPackage("temporalio-cli", "1.7.0", "temporal");
    public static final CondaPackage KUBO = new CondaPackage("kubo", "0.40.1", "ipfs");

    /** Enough for some hundred megabytes on a slow line. */
    private static final Duration INSTALL_LIMIT = Duration.ofMinutes(30);

    private final Map<String, String> environment;
    private final Consumer<String> progress;

    /**
     * Looks for nothing yet.
     *
     * @param environment the whole environment, which an installer also runs in
     * @param progress gets one line before each install
     */
    public Programs(Map<String, String> environment, Consumer<String> progress) {
        this.environment = Map.copyOf(environment);
        this.progress = progress;
    }

    /** What would install a program that is missing. */
    public Optional<Path> installer() {
        SearchPath path = SearchPath.of(environment);
        return Stream.of("micromamba", "mamba", "conda")
                .flatMap(name -> path.find(name).stream())
                .findFirst();
    }

    /** What a program that has been found says to {@code --version}. */
    public static String version(Path program) throws IOException {
        String said = SetupCommand.run(new ProcessBuilder(program.toString(), "--version"), Duration.ofSeconds(20));
        return Ascii.truncate(said.lines().findFirst().orElse(""), 200, "");
    }

    /** The program if it is there already. */
    public Optional<Path> installed(CondaPackage wanted) {
        return SearchPath.of(environment)
                .find(wanted.program())
                .or(() -> Optional.of(prefix(wanted)).filter(wanted::isIn).map(wanted::programIn));
    }

    /**
     * The program, or nothing if there is neither it nor an installer.
     *
     * @throws IOException if installing it fails
     */
    public Optional<Path> find(CondaPackage wanted) throws IOException {
        Optional<Path> installer = installer();
        if (installed(wanted).isEmpty() && installer.isPresent()) {
            // Both are Go programs that do not mind being moved from the folder they were installed in.
            AtomicFolder.create(prefix(wanted), wanted::isIn, draft -> install(installer.get(), wanted, draft));
        }
        return installed(wanted);
    }

    private Path prefix(CondaPackage wanted) {
        return cache().resolve(wanted.name() + "-" + wanted.version());
    }

    private void install(Path installer, CondaPackage wanted, Path prefix) throws IOException {
        String title = wanted.name() + " " + wanted.version();
        progress.accept("Installing " + title + " from conda-forge into " + cache() + " (once)");
        ProcessBuilder command = new ProcessBuilder(
                installer.toString(),
                "create",
                "--yes",
                "--prefix",
                prefix.toString(),
                "--override-channels",
                "--channel",
                "conda-forge",
                wanted.name() + "==" + wanted.version());
        command.environment().clear();
        command.environment().putAll(environment);
        try {
            SetupCommand.run(command, INSTALL_LIMIT);
            if (!wanted.isIn(prefix)) {
                throw new IOException(installer + " succeeded, but left no bin/" + wanted.program());
            }
        } catch (IOException e) {
            throw new IOException(
                    "cannot install " + title + "; try again, or put `" + wanted.program() + "` on the PATH. "
                            + e.getMessage(),
                    e);
        }
    }

    private Path cache() {
        return StateFolder.cache(environment);
    }

    /** A program, and the package that it comes in. */
    public record CondaPackage(String name, String version, String program) {
        Path programIn(Path prefix) {
            return prefix.resolve("bin").resolve(program);
        }

        boolean isIn(Path prefix) {
            return SearchPath.isProgram(programIn(prefix));
        }
    }
}
