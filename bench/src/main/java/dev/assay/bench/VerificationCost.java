package dev.assay.bench;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The reference MLP with and without replays. */
@CommandLine.Command(
        name = "verification",
        description = "Time sampled verification against none, in alternating pairs.")
final class VerificationCost extends FashionBenchmark {
    @Option(names = "--pairs", description = "Default: 5.")
    private int pairs = 5;

    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2);
        Path sampled = cluster.reference("mlp", data, "");
        Path unverified = cluster.reference("mlp", data, "verify: {mode: none}");
        // Otherwise the first of the pairs would be charged with packing and compiling.
        var unusedWarmUp = cluster.run(sampled);
        Markdown table = new Markdown("`sample`", "`none`", "Ratio");
        List<Double> ratios = new ArrayList<>();
        for (int pair = 0; pair < pairs; pair++) {
            double with = cluster.run(sampled).seconds();
            double without = cluster.run(unverified).seconds();
            ratios.add(with / without);
            table.row(Markdown.seconds(with), Markdown.seconds(without), Markdown.figure(with / without, 2));
        }
        table.row("Median", "", Markdown.figure(Quantiles.median().compute(ratios), 2));
        return 0;
    }
}
