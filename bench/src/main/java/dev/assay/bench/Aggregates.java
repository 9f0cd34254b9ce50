package dev.assay.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

/** The aggregates on shards that are alike, and on shards that are not. */
@CommandLine.Command(name = "aggregates", description = "Compare the aggregates on four shards of the reference MLP.")
final class Aggregates extends FashionBenchmark {
    private static final List<String> CHOICES = List.of(
            "aggregate: mean",
            "aggregate: median",
            "aggregate: trimmedMean",
            "aggregate: krum",
            "aggregate: nesterov",
            "aggregate: adam",
            "training: {optimizer: {proximal: 0.1}}");

    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2);
        Markdown table = new Markdown("Choice", "`byLabel`", "`{dirichlet: 0.5}`", "`iid`");
        for (String choice : CHOICES) {
            List<String> cells = new ArrayList<>(List.of("`" + choice + "`"));
            for (String partition : List.of("byLabel", "{dirichlet: 0.5}", "iid")) {
                cells.add(Markdown.percent(cluster.run(cluster.reference(
                                "mlp",
                                data,
                                "shards: 4, verify: {mode: none, segments: 1, checks: 1}, data: {partition: "
                                        + partition + "}, " + choice))
                        .accuracy()));
            }
            table.row(cells.toArray());
        }
        return 0;
    }
}
