package dev.assay.executor.pytorch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.assay.executor.Numerics;
import dev.assay.executor.process.Launch;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A Python that has PyTorch, as it describes itself. The name that the user gave may be a shim or a wrapper, which would
 * not work in a sandbox.
 *
 * @param prefixes its installation, and the one that it is a virtual environment of
 * @param modulePath where it imports from
 * @param missing those of the modules asked for that it does not have
 * @param packages the version of each that is installed, by its name as an index spells it
 */
record Interpreter(
        String executable,
        List<String> prefixes,
        List<String> modulePath,
        boolean recent,
        List<String> missing,
        Map<String, String> packages) {
    private static final String SURVEY = """
            import sys
            sys.path[:] = [entry for entry in sys.path if entry]
            import importlib.metadata, importlib.util, json, re
            print(json.dumps(dict(
                executable=sys.executable, prefixes=[sys.prefix, sys.base_prefix], modulePath=sys.path,
                recent=sys.version_info >= (3, 10),
                missing=[name for name in sys.argv[1:] if importlib.util.find_spec(name) is None],
                packages={re.sub("[-_.]+", "-", found.name or "").lower(): found.version or ""
                          for found in reversed(list(importlib.metadata.distributions()))})))
            """;
    private static final String WAY_OUT = "name a Python that has PyTorch with --python or ASSAY_PYTHON.";
    private static final long SURVEY_SECONDS = 60;
    private static final List<String> INHERITED = List.of(
            "LD_LIBRARY_PATH",
            "CUDA_VISIBLE_DEVICES",
            "CUDA_DEVICE_ORDER",
            "ATEN_CPU_CAPABILITY",
            "ONEDNN_MAX_CPU_ISA",
            "MKL_ENABLE_INSTRUCTIONS",
            "ASSAY_EXACT_PRODUCTS");

    /** Throws {@link IllegalStateException} unless it has these modules. */
    static Interpreter named(String name, List<String> modules) {
        Interpreter found = survey(name, modules);
        if (!found.recent()) {
            throw new IllegalStateException(
                    found.executable() + " is older than Python 3.10. Update it, or " + WAY_OUT);
        }
        if (!found.missing().isEmpty()) {
            String first = found.missing().get(0);
            throw new IllegalStateException((first.equals("torch") ? "PyTorch" : first) + " is not installed for "
                    + found.executable() + ". Install it with '" + name + " -m pip install "
                    + String.join(" ", found.missing()) + "', or " + WAY_OUT);
        }
        return found;
    }

    /** The same with a folder of packages before its own. */
    Interpreter importingFirst(Path folder) {
        List<String> path =
                Stream.concat(Stream.of(folder.toString()), modulePath.stream()).toList();
        return new Interpreter(executable, prefixes, path, recent, missing, packages);
    }

    Launch launch(Numerics numerics) {
        List<String> imports =
                Stream.concat(Stream.of(ownCode()), modulePath.stream()).toList();
        Map<String, String> environment = new HashMap<>(Map.of(
                "PATH",
                Path.of(executable).getParent() + ":/usr/bin:/bin",
                "HOME",
                "/nonexistent",
                "USER",
                "assay",
                "PYTHONUTF8",
                "1",
                "PYTHONPATH",
                String.join(File.pathSeparator, imports),
                // Otherwise a set of strings has another order in each process.
                "PYTHONHASHSEED",
                "0",
                // Left alone, glibc returns a step's activations to the kernel and faults them in again for the next.
                "MALLOC_MMAP_THRESHOLD_",
                Integer.toString(32 << 20),
                "MALLOC_TRIM_THRESHOLD_",
                Integer.toString(256 << 20)));
        for (String inherited : INHERITED) {
            Optional.ofNullable(System.getenv(inherited)).ifPresent(value -> environment.put(inherited, value));
        }
        List<Path> readable = Stream.of(
                        imports,
                        prefixes,
                        List.of(environment.getOrDefault("LD_LIBRARY_PATH", "").split(":")))
                .flatMap(List::stream)
                .map(Path::of)
                .filter(Path::isAbsolute)
                .map(Path::normalize)
                .toList();
        return new Launch(List.of(executable, "-B", "-s", "-m", "assay_pytorch"), environment, readable);
    }

    /** The jar or the folder that holds this class, and with it the package {@code assay_pytorch}. */
    static String ownCode() {
        try {
            return Path.of(Interpreter.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IllegalStateException("Cannot find the jar of the pytorch executor.", e);
        }
    }

    private static Interpreter survey(String name, List<String> modules) {
        Process process;
        try {
            process = OwnPrograms.command(Stream.concat(Stream.of(name, "-c", SURVEY), modules.stream())
                            .toList())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new IllegalStateException("There is no Python at '" + name + "'. Install one, or " + WAY_OUT, e);
        }
        String notPython = "'" + name + "' does not answer as Python 3 does. Repair it, or " + WAY_OUT;
        try {
            process.getOutputStream().close();
            if (!process.waitFor(SURVEY_SECONDS, TimeUnit.SECONDS) || process.exitValue() != 0) {
                throw new IllegalStateException(notPython);
            }
            // A wrapper may print something of its own first.
            String answer = new String(process.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .reduce("", (earlier, later) -> later);
            return new ObjectMapper().readValue(answer, Interpreter.class);
        } catch (IOException e) {
            throw new IllegalStateException(notPython, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the task was stopped");
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
