package dev.assay.cli.option;

import dev.assay.client.home.EngineSetup;
import picocli.CommandLine.Option;

/** The {@code --python} option. */
public final class PythonOption {
    @Option(
            names = "--python",
            paramLabel = "PATH",
            description = "The Python that has PyTorch (default: ASSAY_PYTHON, the local cluster's, or python3).")
    void choose(String interpreter) {
        EngineSetup.usePython(interpreter);
    }
}
