package dev.assay.cli.cluster;

import dev.assay.audit.text.FileErrors;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import java.io.IOException;

/**
 * What an interrupt does to a command. It waits for a step that starts or stops something, and lets no other begin, so
 * what it then says and does fits the state that it leaves.
 */
final class CtrlC {

    private final Object steps = new Object();
    private volatile boolean pressed;
    private Reaction reaction = () -> {};

    interface Step<T> {
        T run() throws IOException;
    }

    interface Reaction {
        void run() throws IOException;
    }

    CtrlC() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::interrupt, "ctrl-c"));
    }

    /** After an interrupt, only the reaction's steps run. */
    <T> T whole(Step<T> step) throws IOException {
        boolean nested = Thread.holdsLock(steps);
        synchronized (steps) {
            if (pressed && !nested) {
                throw ClientException.failed("interrupted.");
            }
            return step.run();
        }
    }

    void causes(Reaction now) {
        synchronized (steps) {
            reaction = now;
        }
    }

    private void interrupt() {
        pressed = true;
        synchronized (steps) {
            try {
                reaction.run();
            } catch (IOException e) {
                Console.say("assay: " + FileErrors.describe(e) + ". 'assay down' stops what is left.");
            }
        }
    }
}
