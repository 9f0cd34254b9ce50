package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** What the choices in a job file do to accuracy and traffic. */
final class TrainingChoices {
    private static final List<String> AGGREGATES = List.of(
            "aggregate: mean",
            "aggregate: median",
            "aggregate: trimmedMean",
            "aggregate: krum",
            "aggregate: nesterov",
            "aggregate: adam",
            "training: {optimizer: {proximal: 0.1}}");

    private TrainingChoices() {}

    /** The aggregates on shards that are alike, and on shards that are not. */
    @CommandLine.Command(
            name = "aggregates",
            description = "Compare the aggregates on four shards of the reference MLP.")
    static void aggregates(@Mixin FashionMnist data) throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2);
        Figures table = new Figures("Choice", "`byLabel`", "`{dirichlet: 0.5}`", "`iid`");
        for (String choice : AGGREGATES) {
            List<String> cells = new ArrayList<>(List.of("`" + choice + "`"));
            for (String partition : List.of("byLabel", "{dirichlet: 0.5}", "iid")) {
                String keys = "shards: 4, verify: {mode: none, segments: 1, checks: 1}, data: {partition: %s}, %s";
                Path job = cluster.reference("mlp", data.folder, keys.formatted(partition, choice));
                cells.add(Figures.percent(cluster.run(job).accuracy()));
            }
            table.row(cells.toArray());
        }
    }

    /** What each codec saves, and what it costs in accuracy. */
    @CommandLine.Command(name = "codecs", description = "Compare the codecs' accuracy and bytes on the reference MLP.")
    static void codecs(@Mixin FashionMnist data) throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2);
        Figures table = new Figures("Codec", "Accuracy", "Updates", "Times smaller");
        double plain = 0;
        for (String codec : List.of("none", "fp16", "int8", "int4", "ternary", "{topK: 0.05}")) {
            TimedJob run = cluster.run(cluster.reference("mlp", data.folder, "hosts: {min: 2}, codec: " + codec));
            plain = Math.max(plain, run.total("updateBytes"));
            table.row(
                    "`" + codec + "`",
                    Figures.percent(run.accuracy()),
                    Figures.megabytes(run.total("updateBytes")),
                    Figures.figure(plain / run.total("updateBytes"), 2));
        }
    }
}
