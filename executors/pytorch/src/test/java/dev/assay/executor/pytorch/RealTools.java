package dev.assay.executor.pytorch;

import dev.assay.executor.StateFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** Gives a test the programs that users put beside Assay, from conda-forge. It is skipped as with {@link RealPyTorch}. */
public final class RealTools {
    private static final List<String> PACKAGES = List.of(
            "python=3.12",
            "mlflow==3.10.1",
            "onnx==1.21.0",
            "onnxruntime==1.24.2",
            "pandas",
            "scikit-learn",
            "tensorboard==2.20.0");

    private RealTools() {}

    /** A Python with MLflow, TensorBoard, ONNX Runtime, pandas and scikit-learn. */
    public static Path python() {
        Path prefix = StateFolder.cache().resolve("test-tools-" + Integer.toHexString(PACKAGES.hashCode()));
        Optional<String> installer = Installer.program("micromamba", "mamba", "conda");
        Assumptions.assumeTrue(
                installer.isPresent() || "true".equals(System.getenv("CI")), "there is no conda installer");
        List<String> command = new ArrayList<>(List.of(
                installer.orElseThrow(),
                "create",
                "--yes",
                "--prefix",
                prefix.toString(),
                "--override-channels",
                "--channel",
                "conda-forge"));
        command.addAll(PACKAGES);
        Installer.install("MLflow, TensorBoard and ONNX Runtime", prefix, command, System.err::println);
        return prefix.resolve("bin/python");
    }
}
