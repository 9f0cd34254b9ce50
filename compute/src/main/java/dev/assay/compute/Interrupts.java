package dev.assay.compute;

import java.util.concurrent.CancellationException;

/** A task is stopped by interrupting its thread, which long computations look for between their steps. */
public final class Interrupts {
    private Interrupts() {}

    public static void throwIfInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("the task was stopped");
        }
    }
}
