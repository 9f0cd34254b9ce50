package dev.assay.executor.pytorch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.executor.StateFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** Chooses the Python for a model, and installs what that lacks where this process may. */
final class Environments {
    /** What a host's operator has said. It is unset in the owner's own processes. */
    private static final String CONSENT = "assay.install";

    /** Only success is remembered, so installing a package takes no restart. */
    private static final Map<List<Object>, Interpreter> CHOSEN = new ConcurrentHashMap<>();

    private final Supplier<Optional<String>> named;
    private final List<String> modules;

    /** With the interpreter that the property {@code assay.python} or else {@code ASSAY_PYTHON} names. */
    Environments(List<String> modules) {
        this.named = () -> Optional.ofNullable(System.getProperty("assay.python", System.getenv("ASSAY_PYTHON")))
                .filter(name -> !name.isEmpty());
        this.modules = modules;
    }

    Environments(String interpreter, List<String> modules) {
        this.named = () -> Optional.of(interpreter);
        this.modules = modules;
    }

    /** For a process that is starting: only an operator's consent installs anything before a job needs it. */
    Interpreter atStart() {
        return base(Boolean.getBoolean(CONSENT), LoggerFactory.getLogger(Environments.class)::info);
    }

    /** Throws {@link IllegalStateException} with what is missing. */
    Interpreter forModel(Map<String, Path> folders, Consumer<String> say) {
        boolean allowed = Boolean.parseBoolean(System.getProperty(CONSENT, "true"));
        Interpreter base = base(allowed, say);
        Path pinned = folders.get(Requirements.ROLE);
        List<Requirements.Pin> missing = pinned == null
                ? List.of()
                : Requirements.read(pinned.resolve(Requirements.FILE)).missingFrom(base);
        if (missing.isEmpty() || (!allowed && missing.stream().allMatch(Requirements.Pin::conditional))) {
            return base;
        }
        String names =
                missing.stream().map(pin -> pin.name() + "==" + pin.version()).collect(Collectors.joining(", "));
        String lines = missing.stream().map(Requirements.Pin::line).collect(Collectors.joining("\n"));
        Path folder = StateFolder.cache()
                .resolve("packages")
                .resolve(UUID.nameUUIDFromBytes((base.executable() + "\n" + lines).getBytes(UTF_8))
                        .toString());
        if (!Installer.isWhole(folder)) {
            if (!allowed) {
                throw new IllegalStateException("it lacks " + names + ". Start the host with --install-packages.");
            }
            installWheels(base, names, lines, folder, say);
        }
        return base.importingFirst(folder);
    }

    private Interpreter base(boolean mayInstall, Consumer<String> say) {
        Optional<String> name = named.get();
        List<Object> key = List.of(name, modules);
        Interpreter chosen = CHOSEN.get(key);
        if (chosen == null) {
            try {
                chosen = Interpreter.named(name.orElse("python3"), modules);
            } catch (CancellationException e) {
                throw e;
            } catch (IllegalStateException lack) {
                if (name.isPresent() && !Boolean.getBoolean(CONSENT)) {
                    throw lack;
                }
                chosen = Interpreter.named(pinned(lack, mayInstall, say).toString(), modules);
            }
            CHOSEN.put(key, chosen);
        }
        return chosen;
    }

    private static Path pinned(IllegalStateException lack, boolean mayInstall, Consumer<String> say) {
        if (!mayInstall) {
            return PinnedPython.installed()
                    .orElseThrow(
                            () -> new IllegalStateException(
                                    lack.getMessage()
                                            + " Otherwise the owner's first job installs one, and so does a host with --install-packages."));
        }
        try {
            return PinnedPython.install(say);
        } catch (CancellationException e) {
            throw e;
        } catch (IllegalStateException e) {
            throw new IllegalStateException(lack.getMessage() + " Assay would install one, but " + e.getMessage(), e);
        }
    }

    /** A wheel is only unpacked, so none of it runs outside the sandbox. Nothing that the file does not pin is fetched. */
    private static void installWheels(
            Interpreter python, String names, String lines, Path folder, Consumer<String> say) {
        Path list = Path.of(folder + ".txt");
        try {
            Files.createDirectories(requireNonNull(list.getParent()));
            Path draft = Files.writeString(Files.createTempFile(list.getParent(), "pins", null), lines);
            Files.move(draft, list, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new IllegalStateException("cannot write " + list + ": " + e.getMessage(), e);
        }
        List<String> command = new ArrayList<>(Installer.program("uv")
                .map(uv -> List.of(uv, "pip", "install", "--compile-bytecode", "--python", python.executable()))
                .orElseGet(() -> List.of(
                        python.executable(), "-m", "pip", "install", "--disable-pip-version-check", "--no-input")));
        command.addAll(
                List.of("--only-binary", ":all:", "--no-deps", "--target", folder.toString(), "-r", list.toString()));
        Installer.install(names, folder, command, say);
    }
}
