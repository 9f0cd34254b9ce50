package dev.assay.executor.process;

import dev.assay.executor.Numerics;
import dev.assay.executor.StateFolder;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether children run under bubblewrap. */
public enum Sandbox {
    /** Where it is installed and works. */
    AUTO,
    /** Or not at all. */
    REQUIRED,
    OFF;

    private static final Logger LOG = LoggerFactory.getLogger(Sandbox.class);
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    static Sandbox fromEnvironment() {
        String named = System.getenv().getOrDefault("ASSAY_SANDBOX", "");
        return named.isEmpty()
                ? AUTO
                : Arrays.stream(values())
                        .filter(mode -> mode.name().equalsIgnoreCase(named))
                        .findFirst()
                        .orElseThrow(() -> new IllegalStateException(
                                "ASSAY_SANDBOX is '" + named + "'. Set it to auto, required or off."));
    }

    /** Why this machine has no sandbox, if it has none. */
    public static Optional<String> obstacle() {
        return Bubblewrap.INSTALLED.obstacle();
    }

    Launch around(Launch launch, Numerics numerics) {
        if (this == OFF) {
            return launch;
        }
        Optional<String> obstacle = obstacle();
        if (obstacle.isEmpty()) {
            return Bubblewrap.INSTALLED.around(launch, numerics, StateFolder.path());
        }
        if (this == REQUIRED) {
            throw new IllegalStateException("ASSAY_SANDBOX is 'required', but " + obstacle.get()
                    + ". Install bubblewrap and allow user namespaces, or unset it.");
        }
        if (!WARNED.getAndSet(true)) {
            LOG.warn("Models run without a sandbox and can read this user's files, as {}", obstacle.get());
        }
        return launch;
    }
}
