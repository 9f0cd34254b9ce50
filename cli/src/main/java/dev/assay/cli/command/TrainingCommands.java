package dev.assay.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.cluster.DemoCluster;
import dev.assay.cli.option.JobOptions;
import dev.assay.cli.option.OutOption;
import dev.assay.cli.option.Output;
import dev.assay.cli.option.StartOptions;
import dev.assay.cli.terminal.JobFollower;
import dev.assay.cli.terminal.SweepFollower;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.client.job.Continuing;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.Jobs;
import dev.assay.client.job.SweepHandle;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.CheckedSweep;
import dev.assay.client.packing.SetOption;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.KeyOverride;
import dev.assay.workflow.status.Effort;
import dev.assay.workflow.sweep.SweepSpec;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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
    static int run(@Mixin JobOptions file, @Mixin StartOptions options, @Mixin Output output) throws IOException {
        String id = options.id();
        try (CheckedJob checked = file.check()) {
            options.out.requireWritable();
            try (CommandConnection cluster = withHostsFor(checked.spec())) {
                cluster.needHosts();
                JsonNode input = checked.pack(cluster.vault(), cluster.jobs());
                return start(
                        cluster,
                        () -> JobHandle.start(cluster, input, checked.spec().name(), id),
                        options,
                        output);
            }
        }
    }

    @Command(
            name = "continue",
            description = {
                "Train more rounds where a job ended, as a new job.",
                "It also goes on from the last good round of one that failed."
            },
            footer = {
                "assay continue digits-1 --rounds 10 --out out",
                "assay continue digits-1 --set training.optimizer.learningRate=0.001"
            })
    static int continueJob(
            @Parameters(paramLabel = "ID", description = "The job's id, or a sweep's for its best job.") String earlier,
            @Option(names = "--rounds", paramLabel = "N", description = "Default: those that the job had left.")
                    @Nullable
                    Integer rounds,
            @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A value in place of the job's.") @Nullable
                    List<String> set,
            @Mixin StartOptions options,
            @Mixin Output output)
            throws IOException {
        String id = options.id();
        List<KeyOverride> overrides = SetOption.each(set == null ? List.of() : set);
        try (CommandConnection cluster = CommandConnection.existing()) {
            Continuing continuing = new Continuing(JobHandle.findOrBest(cluster, earlier));
            JsonNode input = continuing.input(rounds, overrides);
            options.out.requireWritable();
            cluster.needHosts(JobParser.parse(input).hosts().min());
            return start(
                    cluster,
                    () -> JobHandle.start(cluster, input, continuing.job().name(), id),
                    options,
                    output);
        }
    }

    @Command(
            description = {
                "Train one job for each combination of values, and name the best.",
                "They share the packed data, the hosts and one escrow."
            },
            footer = {
                "assay sweep job.yaml --set training.optimizer.learningRate=0.001,0.01,0.1 --out out",
                "assay sweep job.yaml --set training.seed=1,2 --set training.batchSize=16,64 --stop-worst-after 3"
            })
    static int sweep(
            @Mixin JobOptions file,
            @Option(
                            names = "--parallel",
                            paramLabel = "N",
                            description = "Jobs at once. Default: 4, or 1 on resident data.")
                    @Nullable
                    Integer parallel,
            @Option(
                            names = "--stop-worst-after",
                            paramLabel = "ROUND",
                            description = "Stop each job that by this round does worse than most.")
                    @Nullable
                    Integer judgedAfter,
            @Mixin StartOptions options,
            @Mixin Output output)
            throws IOException {
        String id = options.id();
        CheckedSweep checked = file.checkSweep();
        checked.requireFit(parallel, judgedAfter);
        options.out.requireWritable();
        JobSpec neediest = Collections.max(
                checked.specs(), Comparator.comparingInt(job -> job.hosts().min()));
        try (CommandConnection cluster = withHostsFor(neediest)) {
            cluster.needHosts();
            SweepSpec spec = new SweepSpec(checked.pack(cluster.vault(), cluster.jobs()), parallel, judgedAfter);
            SweepHandle sweep = cluster.startLasting(
                    () -> SweepHandle.start(cluster, spec, neediest.name(), id), SweepFollower::goesOn);
            Console.say("Started sweep " + sweep.id() + " of "
                    + StatusText.count(spec.jobs().size(), "job"));
            if (!options.detaches()) {
                return new Following(cluster, options.out, options.trackers, output).sweep(sweep);
            }
            cluster.keepCluster();
            options.sayWhatIsLeft(sweep.id());
            output.show(sweep.result(sweep.status()), sweep.id());
            return 0;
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
            JsonNode input = checked.pack(cluster.vault(), cluster.jobs());
            String found = checked.fit()
                    .map(fit -> " is valid and its data is packed: "
                            + StatusText.count(fit.model().parameters(), "parameter") + ", "
                            + StatusText.count(spec.training().rounds(), "round") + " on "
                            + StatusText.count(spec.shards(), "shard") + ".")
                    .orElse(" is well-formed. 'assay estimate' also checks it against its sites.");
            output.show(input, spec.name() + found);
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
                CommandConnection cluster = withHostsFor(checked.spec())) {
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

    private static int start(
            CommandConnection cluster, Supplier<JobHandle> starter, StartOptions options, Output output)
            throws IOException {
        JobHandle job = cluster.startLasting(starter, JobFollower::goesOn);
        Console.say("Started job " + job.id());
        if (!options.detaches()) {
            return new Following(cluster, options.out, options.trackers, output).job(job, /* quietly= */ false);
        }
        cluster.keepCluster();
        options.sayWhatIsLeft(job.id());
        output.show(job.status(), job.id());
        return 0;
    }

    private static CommandConnection withHostsFor(JobSpec job) throws IOException {
        return CommandConnection.starting(
                Math.max(ClusterShape.DEFAULT_HOSTS, job.hosts().min()));
    }
}
