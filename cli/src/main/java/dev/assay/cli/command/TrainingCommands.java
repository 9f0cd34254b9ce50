package dev.assay.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.audit.text.Shell;
import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.cluster.DemoCluster;
import dev.assay.cli.option.JobOptions;
import dev.assay.cli.option.OutOption;
import dev.assay.cli.option.Output;
import dev.assay.cli.terminal.JobFollower;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.Jobs;
import dev.assay.client.packing.CheckedJob;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Effort;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that take a job file. */
public final class TrainingCommands {
    private record Estimated(Effort estimate, List<HostName> estimators) {}

    private TrainingCommands() {}

    @Command(
            description = {
                "Pack the data, start a job and follow it.",
                "With no cluster up, it starts one for this job."
            },
            footer = {
                "assay run examples/digits/job.yaml --out out",
                "assay run job.yaml --data more.csv --id second-try --detach"
            })
    static int run(
            @Mixin JobOptions file,
            @Option(names = "--id", paramLabel = "ID", description = "Default: the job's name, with a number.")
                    @Nullable
                    String id,
            @Option(names = "--detach", description = "Return as soon as the job has started.") boolean detach,
            @Mixin OutOption out,
            @Mixin Output output)
            throws IOException {
        if (id != null) {
            Jobs.requireValidId(id);
        }
        try (CheckedJob checked = file.check()) {
            out.requireWritable();
            try (CommandConnection cluster = withHostsFor(checked)) {
                cluster.needHosts();
                JsonNode input = checked.pack(cluster.vault(), cluster.jobs());
                JobHandle job = cluster.startLasting(
                        () -> JobHandle.start(cluster, input, checked.spec().name(), id), JobFollower::goesOn);
                Console.say("Started job " + job.id());
                if (!detach) {
                    return out.deliver(cluster, new JobFollower(job).followUntilInterrupted(cluster), output);
                }
                cluster.keepCluster();
                if (out.isWanted()) {
                    Console.say("A detached run writes no files. 'assay result " + Shell.word(job.id())
                            + " --out DIR' waits for them.");
                }
                output.show(job.status(), job.id());
                return 0;
            }
        }
    }

    @Command(
            description = {
                "Validate a job and pack its data.",
                "With --json, print the input for the Temporal CLI or UI."
            },
            footer = {
                "assay check job.yaml",
                "assay check job.yaml --json > input.json",
                "temporal workflow start --type TrainingJob --task-queue assay --input-file input.json"
            })
    static void check(@Mixin JobOptions file, @Mixin Output output) throws IOException {
        try (CheckedJob checked = file.check();
                CommandConnection cluster = CommandConnection.starting(0)) {
            JobSpec spec = checked.spec();
            String found = checked.fit()
                    .map(fit -> " is valid and its data is packed: "
                            + StatusText.count(fit.model().parameters(), "parameter") + ", "
                            + StatusText.count(spec.training().rounds(), "round") + " on "
                            + StatusText.count(spec.shards(), "shard") + ".")
                    .orElse(" is well-formed. 'assay estimate' also checks it against its sites.");
            output.show(checked.pack(cluster.vault(), cluster.jobs()), spec.name() + found);
        }
    }

    @Command(
            description = {
                "Say what a job would take in work, time and credits.",
                "Nothing is trained: idle hosts each run a short probe."
            },
            footer = "assay estimate job.yaml")
    static void estimate(@Mixin JobOptions file, @Mixin Output output) throws IOException {
        try (CheckedJob checked = file.check();
                CommandConnection cluster = withHostsFor(checked)) {
            Forecast forecast = Jobs.estimate(cluster, checked);
            if (forecast.estimators().isEmpty()) {
                Console.say("No host took the offer, so the time is by the coordinator's own pace.");
            }
            output.show(
                    new Estimated(forecast.estimate(), forecast.estimators()),
                    checked.spec().name() + ": " + StatusText.effort(forecast.estimate()));
        }
    }

    @Command(
            description = {
                "Train on handwritten digits beside a cheat, and catch it.",
                "It uses a cluster of its own, which it then removes."
            },
            footer = "assay demo --out out")
    static int demo(@Mixin OutOption out, @Mixin Output output) throws IOException {
        out.requireWritable();

        ClusterShape shape = new ClusterShape(2, List.of(Drill.LAZY), null, Numerics.DEFAULT, false);
        int hosts = shape.hosts() + shape.drills().size();
        try (DemoCluster demo = new DemoCluster()) {
            Console.say("Training on the UCI handwritten digits (E. Alpaydin and C. Kaynak) with three hosts.");
            Console.say("One of them, drill-lazy, signs results that it never trained. Nobody has told the verifier.");
            try (CommandConnection cluster = demo.start(shape)) {
                JobHandle job = DemoJob.start(
                        demo.home(),
                        cluster,
                        input -> input.withObjectProperty("hosts").put("min", hosts));
                String hint =
                        "'assay demo --out out' keeps the model and a report. 'assay run examples/digits/job.yaml' gives the same weights without the cheat.";
                return out.deliver(cluster, new JobFollower(job).follow(), output, hint);
            }
        }
    }

    private static CommandConnection withHostsFor(CheckedJob job) throws IOException {
        return CommandConnection.starting(
                Math.max(ClusterShape.DEFAULT_HOSTS, job.spec().hosts().min()));
    }
}
