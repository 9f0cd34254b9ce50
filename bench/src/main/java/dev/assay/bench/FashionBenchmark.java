package dev.assay.bench;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Parameters;

/** A benchmark on Fashion-MNIST. */
abstract class FashionBenchmark implements Callable<Integer> {
    @Parameters(
            paramLabel = "FASHION_MNIST_DIR",
            arity = "0..1",
            description = "Default: where Debian's dataset-fashion-mnist puts it.")
    Path data = Path.of("/usr/share/datasets/fashion-mnist");
}
