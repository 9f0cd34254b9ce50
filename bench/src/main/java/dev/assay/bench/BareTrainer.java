package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Path;

/** A plain PyTorch process that trains when it is asked to. */
final class BareTrainer implements AutoCloseable {
    private final Process process;

    BareTrainer(String python, Path root, String model, Path data) throws IOException {
        process = new ProcessBuilder(
                        python, "-B", root.resolve("bench/bare_steps.py").toString(), model, data.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    void train(int rows) throws IOException {
        process.outputWriter().append(rows + "\n").flush();
        if (process.inputReader().readLine() == null) {
            throw new IOException("Bare PyTorch ended early. Give --python an interpreter with PyTorch and NumPy.");
        }
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
