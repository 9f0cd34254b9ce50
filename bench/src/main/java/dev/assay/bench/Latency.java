package dev.assay.bench;

import com.google.common.base.Verify;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** What Assay takes when there is nothing to compute. */
@CommandLine.Command(name = "latency", description = "Time a verified round that does no work, and 'assay status'.")
final class Latency implements Callable<Integer> {
    private static final String JOB =
            "model: {executor: idle}, training: {rounds: %d, stepsPerRound: 20}, hosts: {min: 2}";
    private static final int ROUNDS = 100;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Rig rig = new Rig().withIdleExecutor().up(2);
        Run run = rig.run(rig.digits(JOB.formatted(ROUNDS)));
        Table table = new Table("Measure", "Median");
        table.row("A verified round with two hosts and no work", Table.millis(run.medianRoundSeconds(0, ROUNDS)));
        table.row("`assay status` of an ended job", Table.millis(status(rig, run.id())));
        Path sleeping = rig.digits("model: {executor: idle, stepMillis: 100}, training: {rounds: 100}");
        table.row("`assay status` of a running job", Table.millis(status(rig, rig.start(sleeping))));
        return 0;
    }

    private static double status(Rig rig, String id) throws IOException, InterruptedException {
        List<Double> times = new ArrayList<>();
        for (int trial = 0; trial < 11; trial++) {
            Command.Outcome status = rig.assay.run("status", id);
            Verify.verify(status.status() == 0, "%s", status.err());
            times.add(status.seconds());
        }
        return Quantiles.median().compute(times);
    }
}
