package dev.assay.executor;

import java.nio.file.Path;
import java.util.Map;

/** Where Assay keeps its keys and finds its plug-ins. An executor that runs the owner's code has to hide it from that. */
public final class StateFolder {
    private StateFolder() {}

    /** {@code $ASSAY_HOME}, or {@code ~/.assay}. It need not exist. */
    public static Path path() {
        Map<String, String> environment = System.getenv();
        String named = environment.getOrDefault("ASSAY_HOME", "");
        Path user = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        return (named.isEmpty() ? user.resolve(".assay") : Path.of(named))
                .toAbsolutePath()
                .normalize();
    }
}
