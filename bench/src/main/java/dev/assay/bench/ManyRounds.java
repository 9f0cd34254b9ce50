package dev.assay.bench;

import com.google.common.base.Verify;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Whether a long job slows down or leaks. */
@CommandLine.Command(name = "rounds", description = "Compare memory and round time at rounds 200 and 1,000.")
final class ManyRounds implements Callable<Integer> {
    private static final List<Integer> MARKS = List.of(200, 1_000);
    private static final int WINDOW = 100;

    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2);
        // It runs on past the last mark, since a host frees its model when a job ends.
        Path job = cluster.digits(
                "model: {layers: [{linear: 64}, relu, {linear: 10}]}, training: {rounds: 1020, stepsPerRound: 20}, hosts: {min: 2}");
        String id = cluster.start(job);
        List<List<Long>> memory = new ArrayList<>();
        try (TemporalConnection server = cluster.connect()) {
            TrainingJob running = server.client().newWorkflowStub(TrainingJob.class, id);
            for (int mark : MARKS) {
                for (JobStatus status = running.status(); status.round() < mark; status = running.status()) {
                    Verify.verify(!status.state().ended(), "the job ended: %s", status.error());
                    Thread.sleep(2_000);
                }
                memory.add(Stream.of("host-1", "coordinator")
                        .map(name -> cluster.usage(name).residentBytes())
                        .toList());
            }
        }
        TimedJob run = new TimedJob(cluster.assay.run("result", id, "--json").json(), 0);
        Markdown table = new Markdown("Round", "Median of the last " + WINDOW, "A host's memory", "The coordinator's");
        for (int index = 0; index < MARKS.size(); index++) {
            int mark = MARKS.get(index);
            table.row(
                    Markdown.figure(mark, 0),
                    Markdown.millis(run.medianRoundSeconds(mark - WINDOW, mark)),
                    Markdown.megabytes(memory.get(index).get(0).doubleValue()),
                    Markdown.megabytes(memory.get(index).get(1).doubleValue()));
        }
        return 0;
    }
}
