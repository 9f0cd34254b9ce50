package dev.assay.executor.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.executor.Numerics;
import dev.assay.executor.StateFolder;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Gives a child no network, no sight of other processes, and no files but those that it needs, read-only. */
final class Bubblewrap {
    private static final List<Path> SYSTEM = Stream.of(
                    "/usr",
                    "/bin",
                    "/sbin",
                    "/lib",
                    "/lib32",
                    "/lib64",
                    "/etc/alternatives",
                    "/etc/ld.so.cache",
                    // Kernels are chosen by the sizes of the caches, so hiding these could change the bits.
                    "/sys/devices/system/cpu",
                    "/sys/devices/system/node")
            .map(Path::of)
            .toList();
    private static final long TRIAL_SECONDS = 30;

    static final Bubblewrap INSTALLED = new Bubblewrap(System.getenv().getOrDefault("PATH", ""));

    private final String program;
    private final Optional<String> obstacle;

    Bubblewrap(String searchPath) {
        Optional<Path> found = Arrays.stream(searchPath.split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, "bwrap").toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst();
        program = found.map(Path::toString).orElse("bwrap");
        obstacle = found.isEmpty() ? Optional.of("there is no 'bwrap' on the PATH") : tryOut();
    }

    Optional<String> obstacle() {
        return obstacle;
    }

    Launch around(Launch launch, Numerics numerics, Path secret) {
        List<String> command = new ArrayList<>(List.of(
                program,
                "--unshare-all",
                "--die-with-parent",
                "--new-session",
                "--cap-drop",
                "ALL",
                "--proc",
                "/proc",
                "--dev",
                "/dev",
                "--tmpfs",
                "/tmp"));
        List<Path> shown = new ArrayList<>();
        for (Path path : Stream.concat(
                        SYSTEM.stream(), launch.readable().stream().sorted())
                .toList()) {
            if (path.getParent() != null && Files.exists(path) && shown.stream().noneMatch(path::startsWith)) {
                shown.add(path);
                command.addAll(List.of("--ro-bind", path.toString(), path.toString()));
                if (Files.exists(secret) && real(secret).startsWith(real(path))) {
                    command.addAll(List.of(
                            "--tmpfs",
                            path.resolve(real(path).relativize(real(secret))).toString()));
                }
            }
        }
        launch.handedOver()
                .forEach(folder -> command.addAll(List.of("--ro-bind", folder.toString(), folder.toString())));
        if (numerics.deviceKind().equals("cuda")) {
            command.addAll(List.of("--ro-bind", "/sys", "/sys"));
            GraphicsDevices.INSTALLED.list().forEach(device -> command.addAll(List.of("--dev-bind", device, device)));
        }
        command.addAll(List.of("--setenv", "ASSAY_SANDBOXED", "1", "--chdir", "/tmp", "--"));
        command.addAll(launch.command());
        return new Launch(command, launch.environment(), List.of(), launch.handedOver());
    }

    /** Containers and some distributions forbid the namespaces that it needs. */
    private Optional<String> tryOut() {
        Launch nothing = around(
                new Launch(List.of("/bin/sh", "-c", ":"), Map.of(), List.of()), Numerics.DEFAULT, StateFolder.path());
        try {
            Process process = new ProcessBuilder(nothing.command())
                    .redirectErrorStream(true)
                    .start();
            // An interrupt of this one task must not decide that no later one gets a sandbox.
            Process ended = process.onExit()
                    .completeOnTimeout(process, TRIAL_SECONDS, TimeUnit.SECONDS)
                    .join();
            if (ended.isAlive()) {
                ended.destroyForcibly();
                return Optional.of("bubblewrap hangs");
            }
            String said = new String(ended.getInputStream().readAllBytes(), UTF_8).strip();
            return ended.exitValue() == 0
                    ? Optional.empty()
                    : Optional.of("bubblewrap does not work here (" + said + ")");
        } catch (IOException e) {
            return Optional.of("bubblewrap does not start (" + e.getMessage() + ")");
        }
    }

    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
