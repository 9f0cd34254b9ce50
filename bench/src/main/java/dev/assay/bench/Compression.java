package dev.assay.bench;

import com.google.common.base.Verify;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine;

/** What each codec saves, and what it costs in accuracy. */
@CommandLine.Command(name = "codecs", description = "Compare the codecs' accuracy and bytes on the reference MLP.")
final class Compression extends FashionBenchmark {
    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2);
        Markdown table = new Markdown("Codec", "Accuracy", "Updates", "Times smaller", "All bytes", "With `rate: 0.1`");
        double plain = 0;
        for (String codec : List.of("none", "fp16", "int8", "int4", "ternary", "{topK: 0.05}")) {
            String keys = "hosts: {min: 2}, codec: " + codec;
            // Rows that are packed afresh are in no host's cache, so every job pays for moving them.
            TimedJob run = cluster.run(cluster.reference("mlp", data, keys), "--repack");
            TimedJob thin = cluster.run(cluster.reference("mlp", data, keys + ", verify: {rate: 0.1}"), "--repack");
            Verify.verify(thin.hash().equals(run.hash()), "the rate changed the model");
            plain = Math.max(plain, run.total("updateBytes"));
            table.row(
                    "`" + codec + "`",
                    Markdown.percent(run.accuracy()),
                    Markdown.megabytes(run.total("updateBytes")),
                    Markdown.figure(plain / run.total("updateBytes"), 2),
                    Markdown.megabytes(run.total("totalBytes")),
                    Markdown.megabytes(thin.total("totalBytes")));
        }
        return 0;
    }
}
