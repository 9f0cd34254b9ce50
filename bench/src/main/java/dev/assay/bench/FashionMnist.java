package dev.assay.bench;

import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** The argument of the benchmarks on Fashion-MNIST. */
final class FashionMnist {
    @Parameters(
            paramLabel = "FASHION_MNIST_DIR",
            arity = "0..1",
            description = "Default: where Debian's dataset-fashion-mnist puts it.")
    Path folder = Path.of("/usr/share/datasets/fashion-mnist");
}
