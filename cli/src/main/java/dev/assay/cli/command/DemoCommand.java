package dev.assay.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.cluster.DemoCluster;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.client.home.Home;
import dev.assay.client.job.Jobs;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.JobFile;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.workflow.archive.ArchivedJob;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay demo}. */
@Command(
        name = "demo",
        description = {
            "Train on handwritten digits beside a cheat, and catch it.",
            "It uses a cluster of its own, which it then removes."
        },
        footer = "assay demo --out out")
public final class DemoCommand implements Callable<Integer> {
    private static final ClusterShape SHAPE = new ClusterShape(2, List.of(Drill.LAZY), null, Numerics.DEFAULT, false);

    @Mixin
    private Outputs outputs = new Outputs();

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() throws IOException {
        outputs.requireWritable();
        try (DemoCluster cluster = new DemoCluster()) {
            return train(cluster);
        }
    }

    private int train(DemoCluster cluster) throws IOException {
        Home home = cluster.home();
        JobFile file = DemoJob.unpack(home.root());
        Console.say("Training on the UCI handwritten digits (E. Alpaydin and C. Kaynak) with three hosts.");
        Console.say("One of them, drill-lazy, signs results that it never trained. Nobody has told the verifier.");
        try (CommandConnection access = cluster.start(SHAPE);
                CheckedJob checked = new CheckedJob(home, file, file.dataPath(), false)) {
            ObjectNode input = (ObjectNode) checked.pack(access.vault());
            input.withObjectProperty("hosts")
                    .put("min", SHAPE.hosts() + SHAPE.drills().size());
            ArchivedJob job =
                    new JobFollower(access, Jobs.start(access.client(), access.jobs(), input, "digits", null)).follow();
            return outputs.deliver(
                    access,
                    job,
                    output,
                    "'assay demo --out out' keeps the model and a report. 'assay run examples/digits/job.yaml' gives the same weights without the cheat.");
        }
    }
}
