package dev.assay.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Verify;
import com.google.common.math.Quantiles;
import com.google.protobuf.util.Timestamps;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What Assay costs beyond the training itself, in time and on disk. */
final class Overheads {
    private static final String IDLE_JOB =
            "model: {executor: idle}, training: {rounds: %d, stepsPerRound: 20}, hosts: {min: 2}";
    private static final String SLEEPING_JOB =
            "model: {executor: idle, stepMillis: 6}, training: {rounds: 10, stepsPerRound: 100}, hosts: {min: 2}, ";
    private static final int IDLE_ROUNDS = 100;
    private static final List<String> PROCESSES = List.of("host-1", "host-2", "coordinator", "temporal", "ipfs");

    private Overheads() {}

    /** A reference job on a running cluster, against the same training in one plain PyTorch process. */
    @CommandLine.Command(
            name = "speed",
            description = "Time a reference job against bare PyTorch, in alternating pairs.")
    static void speed(
            @Parameters(index = "0", paramLabel = "mlp|cnn") String model,
            @Parameters(index = "1", paramLabel = "FASHION_MNIST_DIR") Path data,
            @Option(names = "--python", defaultValue = "python3", description = "With PyTorch (default: python3).")
                    String python,
            @Option(names = "--pairs", defaultValue = "5", description = "Default: 5.") int pairs,
            @Option(names = "--executor", defaultValue = "djl", description = "Default: djl.") String executor)
            throws IOException, InterruptedException {
        BenchCluster cluster =
                new BenchCluster().up(2, executor.equals("djl") ? List.of() : List.of("--python", python));
        ScratchHome assay = cluster.assay;
        Path job = cluster.reference(model, data, "model: {executor: " + executor + "}");
        String rows = data.toAbsolutePath().toString();
        assay.run("check", job, "--json").json();
        String script = assay.root().resolve("bench/bare_pytorch.py").toString();
        double[] ratios = new double[pairs];
        for (int pair = 0; pair < pairs; pair++) {
            TimedJob run = cluster.run(job, "--out", "out");
            JsonNode result = run.result();
            JsonNode baseline =
                    Command.run(new ProcessBuilder(python, script, model, rows)).json();
            double bare = baseline.path("seconds").asDouble();
            ratios[pair] = run.seconds() / bare;
            System.out.printf(
                    Locale.ROOT,
                    "assay %.1f s (accuracy %.4f), bare PyTorch %.1f s, ratio %.2f%n",
                    run.seconds(),
                    run.accuracy(),
                    bare,
                    ratios[pair]);
            System.out.printf(
                    Locale.ROOT,
                    "  estimated %.1f s for rounds that took %.1f s; %.4f TFLOP, and by PyTorch's counter %.4f%n",
                    result.at("/estimate/seconds").asDouble(),
                    result.at("/outcome/seconds").asDouble(),
                    result.at("/estimate/tflops").asDouble(),
                    baseline.path("tflops").asDouble());
        }
        System.out.printf(Locale.ROOT, "median ratio %.2f%n", Quantiles.median().compute(ratios));
    }

    /** The machine's speed drifts within minutes, so both clusters are up, and take turns. */
    @CommandLine.Command(name = "against", description = "Time the reference MLP against another checkout, in turns.")
    static void against(
            @Parameters(paramLabel = "CHECKOUT") Path other,
            @Mixin FashionMnist data,
            @Option(names = "--pairs", defaultValue = "5", description = "Default: 5.") int pairs)
            throws IOException, InterruptedException {
        BenchCluster theirs = new BenchCluster(Bench.home(other)).up(2);
        BenchCluster ours = new BenchCluster().up(2);
        Path theirJob = theirs.pack(theirs.reference("mlp", data.folder, ""));
        Path ourJob = ours.pack(ours.reference("mlp", data.folder, ""));
        Figures table = new Figures("The other", "This checkout", "Ratio", "Hash");
        double[] ratios = new double[pairs];
        for (int pair = 0; pair < pairs; pair++) {
            TimedJob before = theirs.run(theirJob, "--out", "out");
            TimedJob now = ours.run(ourJob, "--out", "out");
            ratios[pair] = now.seconds() / before.seconds();
            table.row(
                    Figures.seconds(before.seconds()),
                    Figures.seconds(now.seconds()),
                    Figures.figure(ratios[pair], 2),
                    now.hash().equals(before.hash()) ? "The same" : "DIFFERENT");
        }
        table.row("Median", "", Figures.figure(Quantiles.median().compute(ratios), 2), "");
    }

    /** The reference MLP with and without replays, and a job as long whose hosts need no core. */
    @CommandLine.Command(name = "verification", description = "Time sampled verification against none, in turns.")
    static void verification(
            @Mixin FashionMnist data,
            @Option(names = "--pairs", defaultValue = "5", description = "Default: 5.") int pairs)
            throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().withIdleExecutor().up(2);
        Figures table = new Figures("Job", "`mode: none`", "`sample`", "Ratio", "With `overlap: false`", "Ratio");
        for (String job : List.of("The reference MLP", "Steps that sleep")) {
            List<Path> variants = new ArrayList<>();
            for (String verify : List.of("mode: none", "mode: sample", "overlap: false")) {
                String keys = "verify: {segments: 20, checks: 2, " + verify + "}";
                variants.add(
                        job.contains("MLP")
                                ? cluster.reference("mlp", data.folder, keys)
                                : cluster.digits(SLEEPING_JOB + keys));
            }
            // Otherwise the first to be timed would be charged with packing and compiling.
            var unusedWarmUp = cluster.run(variants.get(1));
            double[][] seconds = new double[variants.size()][pairs];
            for (int turn = 0; turn < pairs; turn++) {
                for (int variant = 0; variant < variants.size(); variant++) {
                    seconds[variant][turn] = cluster.run(variants.get(variant)).seconds();
                }
            }
            double[] medians =
                    Stream.of(seconds).mapToDouble(Quantiles.median()::compute).toArray();
            table.row(
                    job,
                    Figures.seconds(medians[0]),
                    Figures.seconds(medians[1]),
                    Figures.figure(medians[1] / medians[0], 2),
                    Figures.seconds(medians[2]),
                    Figures.figure(medians[2] / medians[0], 2));
        }
    }

    /** What Assay takes when there is nothing to compute. */
    @CommandLine.Command(name = "latency", description = "Time a verified round that does no work, and 'assay status'.")
    static void latency() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().withIdleExecutor().up(2);
        TimedJob run = cluster.run(cluster.digits(IDLE_JOB.formatted(IDLE_ROUNDS)));
        Figures table = new Figures("Measure", "Median");
        table.row(
                "A verified round with two hosts and no work", Figures.millis(run.medianRoundSeconds(0, IDLE_ROUNDS)));
        table.row("`assay status` of an ended job", Figures.millis(status(cluster, run.id())));
        Path sleeping = cluster.digits("model: {executor: idle, stepMillis: 100}, training: {rounds: 100}");
        table.row("`assay status` of a running job", Figures.millis(status(cluster, cluster.start(sleeping))));
    }

    private static double status(BenchCluster cluster, String id) throws IOException, InterruptedException {
        List<Double> times = new ArrayList<>();
        for (int trial = 0; trial < 11; trial++) {
            Command.Outcome status = cluster.assay.run("status", id);
            Verify.verify(status.status() == 0, "%s", status.err());
            times.add(status.seconds());
        }
        return Quantiles.median().compute(times);
    }

    /** Where the time of the reference MLP goes: by the history's clock, and by the processes' own. */
    @CommandLine.Command(
            name = "breakdown",
            description = "Break the reference MLP's time down by activity and process.")
    static void breakdown(@Mixin FashionMnist data) throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2);
        Path job = cluster.reference("mlp", data.folder, "");
        for (int warmUp = 0; warmUp < 2; warmUp++) {
            var unused = cluster.run(job);
        }
        List<Double> before = cpuSeconds(cluster);
        TimedJob run = cluster.run(job);
        List<Double> between = cpuSeconds(cluster);
        var unusedBeyondItsCost = cluster.run(cluster.reference("mlp", data.folder, "verify: {mode: none}"));
        List<Double> after = cpuSeconds(cluster);
        Figures processes = new Figures("Process", "CPU time", "With `mode: none`");
        for (int index = 0; index < PROCESSES.size(); index++) {
            processes.row(
                    PROCESSES.get(index),
                    Figures.seconds(between.get(index) - before.get(index)),
                    Figures.seconds(after.get(index) - between.get(index)));
        }
        System.out.println();
        Figures steps = new Figures("Step", "Times", "Median, from being scheduled to its end");
        durations(cluster.histories(run).get(0))
                .forEach((step, times) -> steps.row(
                        step, times.size(), Figures.millis(Quantiles.median().compute(times))));
        steps.row(
                "A whole round",
                run.result().path("round"),
                Figures.millis(run.medianRoundSeconds(0, Integer.MAX_VALUE)));
        steps.row("Outside the rounds", 1, Figures.millis(run.seconds() - run.total("seconds")));
    }

    private static Map<String, List<Double>> durations(History history) {
        Map<String, List<Double>> seconds = new LinkedHashMap<>();
        for (HistoryEvent end : history.getEventsList()) {
            // One of the two is 0.
            long scheduled = end.getActivityTaskCompletedEventAttributes().getScheduledEventId()
                    + end.getWorkflowTaskCompletedEventAttributes().getScheduledEventId();
            if (scheduled > 0) {
                HistoryEvent start = history.getEvents((int) scheduled - 1);
                String step = end.hasWorkflowTaskCompletedEventAttributes()
                        ? "A workflow task"
                        : start.getActivityTaskScheduledEventAttributes()
                                .getActivityType()
                                .getName();
                seconds.computeIfAbsent(step, name -> new ArrayList<>())
                        .add((double) (Timestamps.toMicros(end.getEventTime())
                                        - Timestamps.toMicros(start.getEventTime()))
                                / 1e6);
            }
        }
        return seconds;
    }

    private static List<Double> cpuSeconds(BenchCluster cluster) {
        return PROCESSES.stream().map(name -> cluster.usage(name).cpuSeconds()).toList();
    }

    /** What the reference MLP leaves in Kubo. */
    @CommandLine.Command(name = "disk", description = "Measure the store after a job and after 'assay gc'.")
    static int disk(@Mixin FashionMnist data) throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2);
        Figures table = new Figures("After", "Kubo's blocks");
        TimedJob run = cluster.run(cluster.reference("mlp", data.folder, ""));
        table.row("a job that moved " + Figures.megabytes(run.total("totalBytes")), blocks(cluster));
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
            return Figures.megabytes((double) files.map(Path::toFile)
                    .filter(File::isFile)
                    .mapToLong(File::length)
                    .sum());
        }
    }
}
