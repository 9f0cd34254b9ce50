package dev.assay.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A reference job on a running cluster, against the same training in one plain PyTorch process. */
@CommandLine.Command(name = "speed", description = "Time a reference job against bare PyTorch, in alternating pairs.")
final class Speed implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "mlp|cnn")
    private String model = "";

    @Parameters(index = "1", paramLabel = "FASHION_MNIST_DIR")
    private Path data = Path.of("");

    @Option(names = "--python", description = "An interpreter with PyTorch (default: python3).")
    private String python = "python3";

    @Option(names = "--pairs", description = "Default: 5.")
    private int pairs = 5;

    @Override
    public Integer call() throws IOException, InterruptedException {
        ScratchHome assay = Bench.sandbox();
        Path job = assay.root().resolve("bench/jobs/fashion-" + model + ".yaml");
        String rows = data.toAbsolutePath().toString();
        assay.run("up", "--hosts", 2, "--store", "ipfs", "--json").json();
        assay.run("check", job, "--data", rows, "--json").json();
        double[] ratios = new double[pairs];
        for (int pair = 0; pair < pairs; pair++) {
            Command.Outcome run = assay.run("run", job, "--data", rows, "--out", "out", "--json");
            JsonNode result = run.json();
            double accuracy = result.path("accuracy").asDouble();
            JsonNode baseline = Command.run(new ProcessBuilder(
                            python,
                            assay.root().resolve("bench/bare_pytorch.py").toString(),
                            model,
                            rows))
                    .json();
            double bare = baseline.path("seconds").asDouble();
            ratios[pair] = run.seconds() / bare;
            System.out.printf(
                    Locale.ROOT,
                    "assay %.1f s (accuracy %.4f), bare PyTorch %.1f s, ratio %.2f%n",
                    run.seconds(),
                    accuracy,
                    bare,
                    ratios[pair]);
            System.out.printf(
                    Locale.ROOT,
                    "  estimated %.1f s for rounds that took %.1f s; %.4f TFLOP, and by PyTorch's counter %.4f%n",
                    result.at("/estimate/seconds").asDouble(),
                    result.at("/outcome/seconds").asDouble(),
                    result.at("/estimate/tflops").asDouble(),
                    baseline.path("tflops").asDouble());
        }
        System.out.printf(Locale.ROOT, "median ratio %.2f%n", Quantiles.median().compute(ratios));
        return 0;
    }
}
