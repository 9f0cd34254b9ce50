package dev.assay.bench;

import com.google.common.base.Verify;
import com.google.common.collect.Iterables;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** How a job fares with many hosts, a slow host, a large model, many rows or many rounds. */
final class Scale {

    private static final int SLOWDOWN = 10;
    private static final String LARGE_MODEL = """
            model: {layers: [{linear: %1$d}, relu, {linear: %1$d}, relu, {linear: 10}]},
            training: {rounds: 1, stepsPerRound: 2, batchSize: 16, optimizer: {learningRate: 0.001, momentum: 0}},
            shards: 2, hosts: {min: 2}, verify: {segments: 2, checks: 1}""";
    private static final List<Integer> MARKS = List.of(200, 1_000);
    private static final int WINDOW = 100;

    private Scale() {}

    /** A shard for each of many hosts, which do no work. */
    @CommandLine.Command(name = "hosts", description = "Time verified rounds on 25, 100, 250 and 1,000 hosts.")
    static void hosts(
            @Parameters(paramLabel = "HOSTS", description = "Rising. Default: 25 100 250 1000.") @Nullable
                    List<Integer> sizes,
            @Option(names = "--rounds", defaultValue = "5", description = "Default: 5.") int rounds)
            throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().withIdleExecutor().up(0);
        // Twice over, so that each of 1,000 shards has two rows.
        Path digits = cluster.assay.folder().resolve("digits.csv");
        Files.write(digits, Iterables.skip(Files.readAllLines(digits), 1), StandardOpenOption.APPEND);
        Figures table = new Figures(
                "Hosts",
                "Median round",
                "For each host",
                "Most events in a run",
                "Longest history",
                "Largest event",
                "Tasks reassigned",
                "CPU for each host and round: Temporal",
                "The coordinator");
        int present = 0;
        for (int hosts : sizes == null ? List.of(25, 100, 250, 1_000) : sizes) {
            IdleHosts.start(cluster, present, hosts);
            present = hosts;
            ProcessUsage temporal = cluster.usage("temporal");
            ProcessUsage coordinator = cluster.usage("coordinator");
            double temporalBefore = temporal.cpuSeconds();
            double coordinatorBefore = coordinator.cpuSeconds();
            TimedJob run = cluster.run(cluster.digits(
                    "model: {executor: idle}, training: {rounds: %d, stepsPerRound: 20, batchSize: 4}, shards: %d, hosts: {min: %d}"
                            .formatted(rounds, hosts, hosts)));
            double temporalSeconds = (temporal.cpuSeconds() - temporalBefore) / hosts / rounds;
            double coordinatorSeconds = (coordinator.cpuSeconds() - coordinatorBefore) / hosts / rounds;
            List<History> histories = cluster.histories(run);
            Stream<HistoryEvent> events = histories.stream().flatMap(history -> history.getEventsList().stream());
            double round = run.medianRoundSeconds(0, rounds);
            table.row(
                    hosts,
                    Figures.seconds(round),
                    Figures.millis(round / hosts),
                    Figures.figure(most(histories.stream(), History::getEventsCount), 0),
                    Figures.megabytes(most(histories.stream(), History::getSerializedSize)),
                    Figures.figure(most(events, HistoryEvent::getSerializedSize) / 1e3, 0) + " kB",
                    run.result().path("reassignments"),
                    Figures.millis(temporalSeconds),
                    Figures.millis(coordinatorSeconds));
        }
    }

    private static <T> int most(Stream<T> items, ToIntFunction<T> measure) {
        return items.mapToInt(measure).max().orElseThrow();
    }

    /** Four shards on five hosts that sleep through their steps, of which one takes ten times as long. */
    @CommandLine.Command(name = "straggler", description = "Time a job in which one of five hosts is ten times slower.")
    static void straggler(
            @Option(names = "--rounds", defaultValue = "10", description = "Default: 10.") int rounds,
            @Option(names = "--step-millis", defaultValue = "20", description = "Of 100 a round (default: 20).")
                    int stepMillis)
            throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().withIdleExecutor().up(0);
        AtomicLong slowFrom = new AtomicLong(Long.MAX_VALUE);
        for (int host = 1; host <= 5; host++) {
            // Shards are dealt in the order of the names, so the first host has one and the last is idle.
            int factor = host == 1 ? SLOWDOWN : 1;
            IdleHosts.join(
                    cluster.assay.home(),
                    cluster.address("gateway"),
                    "host-" + host,
                    new IdleExecutor(() -> System.currentTimeMillis() >= slowFrom.get() ? factor : 1));
        }
        Path job = cluster.pack(cluster.digits(
                "model: {executor: idle, stepMillis: %d}, training: {rounds: %d, stepsPerRound: 100}, shards: 4, hosts: {min: 5}"
                        .formatted(stepMillis, rounds)));
        var unusedWarmUp = cluster.run(job);
        TimedJob clean = cluster.run(job);
        Figures table = new Figures("One host is slow", "Time", "Times as long", "Reassignments", "Hash");
        row(table, "never", clean, clean);
        slowFrom.set(0);
        row(table, "from the start", cluster.run(job), clean);
        slowFrom.set(System.currentTimeMillis() + Math.round(1_000 * clean.seconds() / 3));
        row(table, "after a third of the job", cluster.run(job), clean);
    }

    /** The same jobs on three honest hosts, on two, and on two beside one that dawdles. */
    @CommandLine.Command(
            name = "dawdle",
            description = "Time jobs in which one of three hosts sits on its openings and replays.")
    static void dawdle(@Mixin FashionMnist data) throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().withIdleExecutor();
        Figures table = new Figures("Job", "Three honest hosts", "Two", "Two and `dawdle`", "Hash");
        for (String job : List.of("mlp", "2", "3")) {
            List<TimedJob> runs = new ArrayList<>();
            for (String third : List.of("honest", "none", "dawdle")) {
                String hosts = "hosts: {min: " + (third.equals("none") ? 2 : 3) + "}";
                cluster.up(
                        third.equals("honest") ? 3 : 2, third.equals("dawdle") ? List.of("--drill", third) : List.of());
                Path file = job.equals("mlp")
                        ? cluster.reference(job, data.folder, hosts)
                        : cluster.digits(
                                "model: {executor: idle, stepMillis: 20}, training: {rounds: 10, stepsPerRound: 100}, shards: "
                                        + job + ", " + hosts);
                var unusedWarmUp = cluster.run(file);
                runs.add(cluster.run(file));
            }
            table.row(
                    job.equals("mlp") ? "The reference MLP" : job + " shards of 2 s",
                    Figures.seconds(runs.get(0).seconds()),
                    Figures.seconds(runs.get(1).seconds()),
                    Figures.seconds(runs.get(2).seconds()),
                    runs.stream().map(TimedJob::hash).distinct().count() == 1 ? "The same" : "DIFFERENT");
        }
    }

    private static void row(Figures table, String when, TimedJob run, TimedJob clean) {
        table.row(
                when,
                Figures.seconds(run.seconds()),
                Figures.figure(run.seconds() / clean.seconds(), 2),
                run.result().path("reassignments"),
                run.hash().equals(clean.hash()) ? "clean" : "DIFFERENT");
    }

    /** Real training of a large model, with every process's heap limited. */
    @CommandLine.Command(name = "model", description = "Train 500 million parameters within 1 GiB heaps.")
    static void model(@Option(names = "--millions", defaultValue = "500", description = "Default: 500.") int millions)
            throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster();
        cluster.assay.environment().put("ASSAY_JAVA_OPTIONS", "-Xmx1g");
        TimedJob run =
                cluster.onFolder().up(2).run(cluster.digits(LARGE_MODEL.formatted((int) Math.sqrt(1e6 * millions))));
        new Figures("The weights", "Job", "Round", "Moved", "Replayed", "Reassignments")
                .row(
                        Figures.megabytes(
                                run.result().at("/stored/weights/blob/size").asDouble()),
                        Figures.seconds(run.seconds()),
                        Figures.seconds(run.total("seconds")),
                        Figures.megabytes(run.total("totalBytes")),
                        run.result().at("/verification/coverage"),
                        run.result().path("reassignments"));
    }

    /** Fashion-MNIST's training rows once and ten times over, each on a new cluster. */
    @CommandLine.Command(name = "rows", description = "Compare time and memory for ten times Fashion-MNIST.")
    static void rows(@Mixin FashionMnist data) throws IOException, InterruptedException {
        Figures table =
                new Figures("Rows", "Packing", "Its peak memory", "Median round", "A host's peak", "The coordinator's");
        for (int times : List.of(1, 10)) {
            BenchCluster cluster = new BenchCluster().up(2);
            Path job = cluster.reference(
                    "mlp", repeated(data.folder, times, cluster.assay.folder().resolve("rows")), "hosts: {min: 2}");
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
                    Figures.figure(run.result().at("/rounds/0/rows").asLong() * 1.0, 0),
                    Figures.seconds(seconds),
                    Figures.megabytes((double) peak),
                    Figures.seconds(run.medianRoundSeconds(0, Integer.MAX_VALUE)),
                    Figures.megabytes((double) cluster.usage("host-1").peakBytes()),
                    Figures.megabytes((double) cluster.usage("coordinator").peakBytes()));
            cluster.assay.run("down");
        }
    }

    private static Path repeated(Path data, int times, Path folder) throws IOException {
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

    /** Whether a long job slows down or leaks. */
    @CommandLine.Command(name = "rounds", description = "Compare memory and round time at rounds 200 and 1,000.")
    static void rounds() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2);
        // It runs on past the last mark, since a host frees its model when a job ends.
        Path job = cluster.digits(
                "model: {layers: [{linear: 64}, relu, {linear: 10}]}, training: {rounds: 1020, stepsPerRound: 20}, hosts: {min: 2}");
        String id = cluster.start(job);
        List<Long> host = new ArrayList<>();
        List<Long> coordinator = new ArrayList<>();
        try (TemporalConnection server = cluster.connect()) {
            TrainingJob running = server.client().newWorkflowStub(TrainingJob.class, id);
            for (int mark : MARKS) {
                for (JobStatus status = running.status(); status.round() < mark; status = running.status()) {
                    Verify.verify(!status.state().ended(), "the job ended: %s", status.error());
                    Thread.sleep(2_000);
                }
                host.add(cluster.usage("host-1").residentBytes());
                coordinator.add(cluster.usage("coordinator").residentBytes());
            }
        }
        TimedJob run = new TimedJob(cluster.assay.run("result", id, "--json").json(), 0);
        Figures table = new Figures("Round", "Median of the last " + WINDOW, "A host's memory", "The coordinator's");
        for (int index = 0; index < MARKS.size(); index++) {
            int mark = MARKS.get(index);
            table.row(
                    Figures.figure(mark, 0),
                    Figures.millis(run.medianRoundSeconds(mark - WINDOW, mark)),
                    Figures.megabytes(host.get(index).doubleValue()),
                    Figures.megabytes(coordinator.get(index).doubleValue()));
        }
    }
}
