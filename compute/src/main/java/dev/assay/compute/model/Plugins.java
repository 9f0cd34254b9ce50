package dev.assay.compute.model;

import com.google.common.base.Suppliers;
import dev.assay.compute.codec.Codecs;
import dev.assay.compute.codec.UpdateCoder;
import dev.assay.executor.Codec;
import dev.assay.executor.Executor;
import dev.assay.executor.StateFolder;
import dev.assay.workflow.work.Coding;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Finds the executors and the codecs on the class path and in a folder of jars. */
final class Plugins {
    // A native library can be loaded by one class loader only, so a folder keeps its loader.
    private static final Map<Path, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    private static final Supplier<Codecs> CODECS = Suppliers.memoize(() -> codecs(folder()));

    private Plugins() {}

    static UpdateCoder coder(Coding coding) {
        return CODECS.get().coder(coding);
    }

    static UpdateCoder coder(Coding coding, String place) {
        return CODECS.get().coder(coding, place);
    }

    static Path folder() {
        return StateFolder.path().resolve("plugins");
    }

    private static Codecs codecs(Path folder) {
        try {
            return new Codecs(
                    ServiceLoader.load(Codec.Provider.class, LOADERS.computeIfAbsent(folder, Plugins::loader)));
        } catch (ServiceConfigurationError | LinkageError e) {
            throw refusal(folder, String.valueOf(e.getMessage()));
        }
    }

    static List<Executor> executors(Path folder) {
        Map<String, Executor> found = new TreeMap<>();
        try {
            for (Executor executor :
                    ServiceLoader.load(Executor.class, LOADERS.computeIfAbsent(folder, Plugins::loader))) {
                // The name becomes part of a task queue's, and of a command line.
                if (!String.valueOf(executor.name()).matches("[a-z][a-z0-9-]{0,39}")) {
                    throw refusal(
                            folder,
                            executor.getClass().getName() + " is named '" + executor.name()
                                    + "', but a name is up to 40 small letters, digits and hyphens");
                }
                Executor earlier = found.put(executor.name(), executor);
                if (earlier != null) {
                    throw refusal(
                            folder,
                            earlier.getClass().getName() + " and "
                                    + executor.getClass().getName() + " are both named '" + executor.name() + "'");
                }
            }
        } catch (ServiceConfigurationError | LinkageError e) {
            throw refusal(folder, e.getMessage() + (e.getCause() == null ? "" : " (" + e.getCause() + ")"));
        }
        return List.copyOf(found.values());
    }

    private static ClassLoader loader(Path folder) {
        ClassLoader own = Plugins.class.getClassLoader();
        if (!Files.isDirectory(folder)) {
            return own;
        }
        try (Stream<Path> files = Files.list(folder)) {
            URL[] jars = files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .map(jar -> address(folder, jar))
                    .toArray(URL[]::new);
            return new URLClassLoader("plugins", jars, own);
        } catch (IOException e) {
            throw new IllegalStateException("cannot list the plug-ins in " + folder + ". Make the folder readable.", e);
        }
    }

    /** A class loader would pass over a broken jar in silence. */
    private static URL address(Path folder, Path jar) {
        try {
            new JarFile(jar.toFile()).close();
            return jar.toUri().toURL();
        } catch (IOException e) {
            throw refusal(folder, jar.getFileName() + " is not a readable jar");
        }
    }

    private static IllegalStateException refusal(Path folder, String cause) {
        return new IllegalStateException(
                "cannot load the plug-ins in " + folder + ": " + cause + ". Replace or remove the jar.");
    }
}
