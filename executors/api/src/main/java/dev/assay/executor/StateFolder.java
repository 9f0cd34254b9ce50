package dev.assay.executor;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Where Assay keeps its keys and finds its plug-ins. An executor that runs the owner's code has to hide it from that. */
public final class StateFolder {
    private StateFolder() {}

    /** {@code $ASSAY_HOME}, or {@code ~/.assay}. It need not exist. */
    public static Path path() {
        return named(System.getenv(), "ASSAY_HOME")
                .orElseGet(() -> user(System.getenv()).resolve(".assay"))
                .toAbsolutePath()
                .normalize();
    }

    /** Where Assay keeps what it can get again, for all of a user's homes. It need not exist. */
    public static Path cache() {
        return cache(System.getenv());
    }

    public static Path cache(Map<String, String> environment) {
        return named(environment, "ASSAY_CACHE")
                .or(() -> named(environment, "XDG_CACHE_HOME").map(caches -> caches.resolve("assay")))
                .orElseGet(() -> user(environment).resolve(".cache/assay"))
                .toAbsolutePath()
                .normalize();
    }

    private static Path user(Map<String, String> environment) {
        return named(environment, "HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
    }

    private static Optional<Path> named(Map<String, String> environment, String variable) {
        return Optional.ofNullable(environment.get(variable))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }
}
