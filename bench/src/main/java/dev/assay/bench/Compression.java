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
        Rig rig = new Rig().up(2);
        Table table = new Table("Codec", "Accuracy", "Updates", "Times smaller", "All bytes", "With `rate: 0.1`");
        double plain = 0;
        for (String codec : List.of("none", "fp16", "int8", "int4", "ternary", "{topK: 0.05}")) {
            String keys = "hosts: {min: 2}, codec: " + codec;
            // Rows that are packed afresh are in no host's cache, so every job pays for moving them.
            Run run = rig.run(rig.reference("mlp", data, keys), "--repack");
            Run thin = rig.run(rig.reference("mlp", data, keys + ", verify: {rate: 0.1}"), "--repack");
            Verify.verify(thin.hash().equals(run.hash()), "the rate changed the model");
            plain = Math.max(plain, run.total("updateBytes"));
            table.row(
                    "`" + codec + "`",
                    Table.percent(run.accuracy()),
                    Table.megabytes(run.total("updateBytes")),
                    Table.figure(plain / run.total("updateBytes"), 2),
                    Table.megabytes(run.total("totalBytes")),
                    Table.megabytes(thin.total("totalBytes")));
        }
        return 0;
    }
}
