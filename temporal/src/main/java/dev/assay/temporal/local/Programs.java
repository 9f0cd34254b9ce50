package dev.assay.temporal.local;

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
    private static final CondaPackage TEMPORAL = new CondaPackage("temporalio-cli", "1.7.0", "temporal");
    private static final CondaPackage KUBO = new CondaPackage("kubo", "0.40.1", "ipfs");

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

    /**
     * The Temporal CLI, or nothing if there is neither it nor an installer.
     *
     * @throws IOException if installing it fails
     */
    public Optional<Path> temporal() throws IOException {
        return find(TEMPORAL);
    }

    /**
     * Kubo, or nothing if there is neither it nor an installer.
     *
     * @throws IOException if installing it fails
     */
    public Optional<Path> ipfs() throws IOException {
        return find(KUBO);
    }

    private Optional<Path> find(CondaPackage wanted) throws IOException {
        SearchPath path = SearchPath.of(environment);
        Optional<Path> onPath = path.find(wanted.program());
        if (onPath.isPresent()) {
            return onPath;
        }
        Path prefix = cache().resolve(wanted.name() + "-" + wanted.version());
        if (!wanted.isIn(prefix)) {
            Optional<Path> installer = Stream.of("micromamba", "mamba", "conda")
                    .flatMap(name -> path.find(name).stream())
                    .findFirst();
            if (installer.isEmpty()) {
                return Optional.empty();
            }
            // Both are Go programs that do not mind being moved from the folder they were installed in.
            AtomicFolder.create(prefix, wanted::isIn, draft -> install(installer.get(), wanted, draft));
        }
        return Optional.of(wanted.programIn(prefix));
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
        return folder("ASSAY_CACHE")
                .or(() -> folder("XDG_CACHE_HOME").map(caches -> caches.resolve("assay")))
                .orElseGet(() -> folder("HOME")
                        .orElseGet(() -> Path.of(System.getProperty("user.home")))
                        .resolve(".cache/assay"))
                .toAbsolutePath();
    }

    private Optional<Path> folder(String variable) {
        return Optional.ofNullable(environment.get(variable))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }

    private record CondaPackage(String name, String version, String program) {
        Path programIn(Path prefix) {
            return prefix.resolve("bin").resolve(program);
        }

        boolean isIn(Path prefix) {
            return SearchPath.isProgram(programIn(prefix));
        }
    }
}
