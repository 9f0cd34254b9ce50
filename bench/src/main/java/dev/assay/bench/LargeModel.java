package dev.assay.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** Real training of 100 million parameters, with every process's heap limited. */
@CommandLine.Command(name = "model", description = "Train 100 million parameters on 4 shards within 1 GiB heaps.")
final class LargeModel implements Callable<Integer> {
    private static final String JOB = """
            model: {layers: [{linear: 10000}, relu, {linear: 10000}, relu, {linear: 10}]},
            training: {rounds: 1, stepsPerRound: 2, batchSize: 16, optimizer: {learningRate: 0.001}},
            shards: 4, hosts: {min: 2}, verify: {segments: 2, checks: 1}, aggregate: %s""";

    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster();
        cluster.assay.environment().put("ASSAY_JAVA_OPTIONS", "-Xmx1g");
        cluster.up(2);
        Markdown table = new Markdown("Aggregate", "Job", "Round", "Moved", "Shards replayed", "Reassignments");
        for (String aggregate : List.of("mean", "median")) {
            TimedJob run = cluster.run(cluster.digits(JOB.formatted(aggregate)));
            JsonNode coverage = run.result().at("/verification/coverage");
            table.row(
                    aggregate,
                    Markdown.seconds(run.seconds()),
                    Markdown.seconds(run.total("seconds")),
                    Markdown.megabytes(run.total("totalBytes")),
                    coverage.path("sampled").asInt() + coverage.path("full").asInt(),
                    run.result().path("reassignments"));
        }
        return 0;
    }
}
