package dev.assay.bench;

import com.google.common.base.Verify;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** What Assay takes when there is nothing to compute. */
@CommandLine.Command(name = "latency", description = "Time a verified round that does no work, and 'assay status'.")
final class Latency implements Callable<Integer> {
    private static final String JOB =
            "model: {executor: idle}, training: {rounds: %d, stepsPerRound: 20}, hosts: {min: 2}";
    private static final int ROUNDS = 100;

    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().withIdleExecutor().up(2);
        TimedJob run = cluster.run(cluster.digits(JOB.formatted(ROUNDS)));
        Markdown table = new Markdown("Measure", "Median");
        table.row("A verified round with two hosts and no work", Markdown.millis(run.medianRoundSeconds(0, ROUNDS)));
        table.row("`assay status` of an ended job", Markdown.millis(status(cluster, run.id())));
        Path sleeping = cluster.digits("model: {executor: idle, stepMillis: 100}, training: {rounds: 100}");
        table.row("`assay status` of a running job", Markdown.millis(status(cluster, cluster.start(sleeping))));
        return 0;
    }

    private static double status(BenchCluster cluster, String id) throws IOException, InterruptedException {
        List<Double> times = new ArrayList<>();
        for (int trial = 0; trial < 11; trial++) {
            Command.Outcome status = cluster.assay.run("status", id);
            Verify.verify(status.status() == 0, "%s", status.err());
            times.add(status.seconds());
        }
        return Quantiles.median().compute(times);
    }
}
