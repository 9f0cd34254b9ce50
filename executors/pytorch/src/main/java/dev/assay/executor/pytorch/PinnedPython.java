package dev.assay.executor.pytorch;

import dev.assay.executor.StateFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The Python that Assay builds for itself, from conda-forge. It computes on the CPU alone. */
public final class PinnedPython {
    private static final List<String> PACKAGES =
            List.of("pytorch-cpu==2.7.1", "transformers==5.17.0", "peft==0.18.1", "onnx==1.20.0");

    private PinnedPython() {}

    static Optional<Path> installed() {
        return Optional.of(prefix()).filter(Installer::isWhole).map(PinnedPython::program);
    }

    /** Returns its interpreter, or throws {@link IllegalStateException} with why it cannot be had. */
    public static Path install(Consumer<String> say) {
        if (installed().isEmpty()) {
            String installer = Installer.program("micromamba", "mamba", "conda")
                    .orElseThrow(() -> new IllegalStateException(
                            "there is no micromamba, mamba or conda on the PATH to install one with."));
            List<String> command =
                    new ArrayList<>(List.of(installer, "create", "--yes", "--prefix", prefix().toString()));
            command.addAll(List.of("--override-channels", "--channel", "conda-forge", "python=3.12", "numpy", "pip"));
            command.addAll(PACKAGES);
            Installer.install("Python with PyTorch from conda-forge", prefix(), command, say);
        }
        return program(prefix());
    }

    private static Path prefix() {
        return StateFolder.cache().resolve(String.join("-", PACKAGES).replace("==", "-"));
    }

    private static Path program(Path prefix) {
        return prefix.resolve("bin/python");
    }
}
