package dev.assay.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine;

/** What the reference MLP leaves in Kubo. */
@CommandLine.Command(name = "disk", description = "Measure the store after a job and after 'assay gc'.")
final class Disk extends FashionBenchmark {
    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2);
        Markdown table = new Markdown("After", "Kubo's blocks");
        TimedJob run = cluster.run(cluster.reference("mlp", data, ""));
        table.row("a job that moved " + Markdown.megabytes(run.total("totalBytes")), blocks(cluster));
        // A coordinator gives Kubo a minute to collect what it has unpinned.
        Thread.sleep(70_000);
        table.row("Kubo's next collection", blocks(cluster));
        cluster.assay.run("gc", "--json").json();
        table.row("`assay gc`", blocks(cluster));
        cluster.assay.run("result", run.id(), "--out", "out", "--json").json();
        return cluster.assay.run("audit", "out/audit.zip").status();
    }

    private static String blocks(BenchCluster cluster) throws IOException {
        try (Stream<Path> files = Files.walk(cluster.assay.home().resolve("ipfs/kubo/blocks"))) {
            return Markdown.megabytes((double) files.map(Path::toFile)
                    .filter(File::isFile)
                    .mapToLong(File::length)
                    .sum());
        }
    }
}
