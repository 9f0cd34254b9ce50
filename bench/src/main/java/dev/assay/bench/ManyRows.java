package dev.assay.bench;

import com.google.common.base.Verify;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import picocli.CommandLine;

/** Fashion-MNIST's training rows once and ten times over, each on a new cluster. */
@CommandLine.Command(name = "rows", description = "Compare time and memory for ten times Fashion-MNIST.")
final class ManyRows extends FashionBenchmark {
    @Override
    public Integer call() throws IOException, InterruptedException {
        Markdown table = new Markdown(
                "Rows", "Packing", "Its peak memory", "Median round", "A host's peak", "The coordinator's");
        for (int times : List.of(1, 10)) {
            BenchCluster cluster = new BenchCluster().up(2);
            Path job = cluster.reference(
                    "mlp", repeated(times, cluster.assay.folder().resolve("rows")), "hosts: {min: 2}");
            long started = System.nanoTime();
            Process packing = cluster.assay
                    .command("check", job, "--json")
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            long peak = 0;
            while (!packing.waitFor(20, TimeUnit.MILLISECONDS)) {
                peak = Math.max(peak, new ProcessUsage(packing.pid()).peakBytes());
            }
            Verify.verify(packing.exitValue() == 0, "packing failed");
            double seconds = (double) (System.nanoTime() - started) / 1e9;
            TimedJob run = cluster.run(job);
            table.row(
                    Markdown.figure(run.result().at("/rounds/0/rows").asLong() * 1.0, 0),
                    Markdown.seconds(seconds),
                    Markdown.megabytes((double) peak),
                    Markdown.seconds(run.medianRoundSeconds(0, Integer.MAX_VALUE)),
                    Markdown.megabytes((double) cluster.usage("host-1").peakBytes()),
                    Markdown.megabytes((double) cluster.usage("coordinator").peakBytes()));
            cluster.assay.run("down");
        }
        return 0;
    }

    private Path repeated(int times, Path folder) throws IOException {
        Files.createDirectories(folder);
        for (String name : List.of(
                "train-images-idx3-ubyte",
                "train-labels-idx1-ubyte",
                "t10k-images-idx3-ubyte",
                "t10k-labels-idx1-ubyte")) {
            try (InputStream in = new GZIPInputStream(Files.newInputStream(data.resolve(name + ".gz")));
                    OutputStream out = Files.newOutputStream(folder.resolve(name))) {
                ByteBuffer file = ByteBuffer.wrap(in.readAllBytes());
                int copies = name.startsWith("train") ? times : 1;
                int header = 4 + 4 * file.get(3);
                out.write(file.putInt(4, copies * file.getInt(4)).array(), 0, header);
                for (int copy = 0; copy < copies; copy++) {
                    out.write(file.array(), header, file.capacity() - header);
                }
            }
        }
        return folder;
    }
}
