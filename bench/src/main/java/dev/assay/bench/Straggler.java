package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Four shards on five hosts that sleep through their steps, of which one takes ten times as long. */
@CommandLine.Command(name = "straggler", description = "Time a job in which one of five hosts is ten times slower.")
final class Straggler implements Callable<Integer> {
    private static final int SLOWDOWN = 10;

    @Option(names = "--rounds", description = "Default: 10.")
    private int rounds = 10;

    @Option(names = "--step-millis", description = "Each round has 100 steps (default: 20).")
    private int stepMillis = 20;

    @Override
    public Integer call() throws IOException, InterruptedException {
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
        Markdown table = new Markdown("One host is slow", "Time", "Times as long", "Reassignments", "Hash");
        row(table, "never", clean, clean);
        slowFrom.set(0);
        row(table, "from the start", cluster.run(job), clean);
        slowFrom.set(System.currentTimeMillis() + Math.round(1_000 * clean.seconds() / 3));
        row(table, "after a third of the job", cluster.run(job), clean);
        return 0;
    }

    private static void row(Markdown table, String when, TimedJob run, TimedJob clean) {
        table.row(
                when,
                Markdown.seconds(run.seconds()),
                Markdown.figure(run.seconds() / clean.seconds(), 2),
                run.result().path("reassignments"),
                run.hash().equals(clean.hash()) ? "clean" : "DIFFERENT");
    }
}
