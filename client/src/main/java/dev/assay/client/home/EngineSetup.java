package dev.assay.client.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.client.console.ClientException;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.AtomicFile;
import dev.assay.executor.Numerics;
import dev.assay.workflow.message.Text;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The executors of this process, and the interpreter of the {@code pytorch} one, which learns of it through a system
 * property. A local cluster keeps the interpreter that it was last given, as it keeps its numerics.
 */
public final class EngineSetup {
    private static final String PROPERTY = "assay.python";
    private static final String KEPT = "python-interpreter";

    private EngineSetup() {}

    /** The executors, with no engine loaded. */
    public static Engines installed(Numerics numerics) {
        try {
            return Engines.installed(numerics);
        } catch (IllegalStateException e) {
            throw ClientException.badInput(Text.harmless(e.getMessage()));
        }
    }

    public static void usePython(String interpreter) {
        System.setProperty(PROPERTY, interpreter);
    }

    /** A host's operator decides. The owner's own processes install what a job needs, unless an interpreter is named. */
    public static void allowInstalling(boolean allowed) {
        System.setProperty("assay.install", Boolean.toString(allowed));
    }

    /** Takes the local cluster's interpreter, unless one is named. */
    public static void defaultToPythonOf(Home home) throws IOException {
        python(home).ifPresent(EngineSetup::usePython);
    }

    /** The interpreter for the local cluster's processes, which the home keeps from now on. */
    public static Optional<String> keepPython(Home home) throws IOException {
        Optional<String> interpreter = python(home);
        if (interpreter.isPresent()) {
            AtomicFile.write(home.file(KEPT), interpreter.get().getBytes(UTF_8));
        }
        return interpreter;
    }

    private static Optional<String> python(Home home) throws IOException {
        String named = System.getProperty(PROPERTY, System.getenv("ASSAY_PYTHON"));
        if (named != null && !named.isEmpty()) {
            // Links are not followed: a virtual environment's interpreter is one.
            return Optional.of(
                    named.contains(File.separator)
                            ? Path.of(named).toAbsolutePath().toString()
                            : named);
        }
        Path kept = home.root().resolve(KEPT);
        return Files.exists(kept) ? Optional.of(Files.readString(kept)) : Optional.empty();
    }
}
