package dev.assay.cli.job;

import dev.assay.audit.text.FileErrors;
import dev.assay.cli.cluster.Access;
import dev.assay.cli.terminal.Console;
import java.io.IOException;

/** While it is open, Ctrl-C says what goes on running, and keeps the cluster up for that. */
public final class Farewell implements AutoCloseable {
    private final Thread hook;

    public Farewell(Access access, String words) {
        hook = new Thread(() -> {
            Console.say(words);
            try {
                access.keepCluster();
            } catch (IOException e) {
                Console.say("assay: " + FileErrors.describe(e));
            }
        });
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(hook);
    }
}
