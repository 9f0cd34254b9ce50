package dev.assay.executor.process;

import dev.assay.executor.Checkpoint;
import dev.assay.executor.ModelException;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One child process, used by one thread at a time. */
final class Child implements AutoCloseable {
    private static final Duration INTERRUPT_CHECK = Duration.ofMillis(50);
    private static final long EXIT_SECONDS = 5;
    private static final int KILLED = 128 + 9;

    private final Process process;
    private final ChildOutput output;
    /** A failure goes into the history, and a warning or a traceback quotes code that travels encrypted. */
    private final boolean quotable;

    private WeakReference<@Nullable Checkpoint> held = new WeakReference<>(null);
    private volatile boolean killed;

    Child(Launch launch) {
        ProcessBuilder builder = new ProcessBuilder(launch.command()).directory(new File(File.separator));
        builder.environment().clear();
        builder.environment().putAll(launch.environment());
        process = SupervisorThread.start(builder);
        output = new ChildOutput(process.getErrorStream());
        quotable = launch.handedOver().isEmpty();
    }

    /**
     * Talks to the child. An interrupt kills it, as nothing else ends a wait on a pipe. So does any failure but a
     * {@link ModelException}, which the talk must throw only when no answer is outstanding.
     */
    <T> T during(Function<Child, T> talk) {
        Thread caller = Thread.currentThread();
        ScheduledFuture<?> watch = SupervisorThread.every(INTERRUPT_CHECK, () -> {
            if (caller.isInterrupted()) {
                kill();
            }
        });
        try {
            return talk.apply(this);
        } catch (ModelException e) {
            throw e;
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        } finally {
            watch.cancel(false);
        }
    }

    /** Sends a message that has no answer, without waiting for the child to act on it. */
    void tell(Message message) {
        held.clear();
        try {
            WireFormat.write(message, process.getOutputStream());
        } catch (IOException e) {
            throw lost(e);
        }
    }

    /** Whether something that it was told has failed. The next {@link #ask} then throws that failure. */
    boolean hasComplained() {
        try {
            return process.getInputStream().available() > 0;
        } catch (IOException e) {
            throw lost(e);
        }
    }

    Message ask(Message question, String expected) {
        tell(question);
        try {
            Message answer = WireFormat.read(process.getInputStream());
            if (answer.type().equals("error")) {
                String message = answer.fields().path("message").asText();
                throw answer.fields().path("fault").asText().equals("model")
                        ? new ModelException(message)
                        : new IllegalStateException(message);
            }
            if (!answer.type().equals(expected)) {
                throw new ProtocolException("it did not answer '" + question.type() + "' with '" + expected + "'");
            }
            return answer;
        } catch (IOException e) {
            throw lost(e);
        }
    }

    /** Notes the child's state, until the next message changes it. */
    void hold(Checkpoint state) {
        held = new WeakReference<>(state);
    }

    // Identity is the contract, and comparing the contents would cost as much as sending them.
    @SuppressWarnings("ReferenceEquality")
    boolean holds(Checkpoint state) {
        return held.get() == state;
    }

    boolean isAlive() {
        return !killed && process.isAlive();
    }

    @Override
    public void close() {
        kill();
        // This closes the pipes too, which would block while another thread writes to them.
        process.destroyForcibly();
    }

    private void kill() {
        killed = true;
        List<ProcessHandle> descendants = process.descendants().toList();
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.toHandle().destroyForcibly();
    }

    private RuntimeException lost(IOException cause) {
        try {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            if (cause instanceof ProtocolException || !process.waitFor(EXIT_SECONDS, TimeUnit.SECONDS)) {
                return new IllegalStateException(
                        "The model's process broke the protocol: "
                                + Objects.requireNonNullElse(cause.getMessage(), "it closed its output") + ".",
                        cause);
            }
            return new IllegalStateException(
                    "The model's process ended with status " + process.exitValue()
                            + (quotable
                                    ? ". Its last output: " + output.lastWords()
                                    : (process.exitValue() == KILLED ? ", perhaps for want of memory" : "")
                                            + ". Its output is in the log."),
                    cause);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new CancellationException("the task was stopped");
        }
    }
}
