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
        Rig rig = new Rig().up(2);
        Table table = new Table("After", "Kubo's blocks");
        Run run = rig.run(rig.reference("mlp", data, ""));
        table.row("a job that moved " + Table.megabytes(run.total("totalBytes")), blocks(rig));
        // A coordinator gives Kubo a minute to collect what it has unpinned.
        Thread.sleep(70_000);
        table.row("Kubo's next collection", blocks(rig));
        rig.assay.run("gc", "--json").json();
        table.row("`assay gc`", blocks(rig));
        rig.assay.run("result", run.id(), "--out", "out", "--json").json();
        return rig.assay.run("audit", "out/audit.zip").status();
    }

    private static String blocks(Rig rig) throws IOException {
        try (Stream<Path> files = Files.walk(rig.assay.home().resolve("ipfs/kubo/blocks"))) {
            return Table.megabytes((double) files.map(Path::toFile)
                    .filter(File::isFile)
                    .mapToLong(File::length)
                    .sum());
        }
    }
}
