package dev.assay.bench;

import com.google.common.base.Preconditions;
import dev.assay.client.Assay;
import dev.assay.client.Job;
import dev.assay.workflow.status.JobState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;

/** Whether jobs that wait for the same hosts get in each other's way. */
@CommandLine.Command(
        name = "queue",
        description = "Twenty small jobs on two hosts: one after another, and all at once.")
final class Queueing implements Callable<Integer> {
    private static final int JOBS = 20;
    private static final String JOB =
            "model: {layers: [{linear: 16}, relu, {linear: 10}]}, training: {rounds: 2}, hosts: {min: %d}";

    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2);
        List<Path> files = List.of(cluster.digits(JOB.formatted(1)), cluster.digits(JOB.formatted(2)));
        try (Assay assay = Assay.connect(cluster.assay.home())) {
            var unusedWarmUp = seconds(assay, files, 1);
            double serial = seconds(assay, files, 1);
            double together = seconds(assay, files, JOBS);
            Job needsThree = assay.submit(cluster.digits(JOB.formatted(3)));
            double beside = seconds(assay, files, JOBS);
            System.out.printf(
                    Locale.ROOT,
                    "one after another %.1f s; at once %.1f s (%.2f times); beside a job that needs three hosts %.1f s (%.2f times), and that is %s%n",
                    serial,
                    together,
                    together / serial,
                    beside,
                    beside / serial,
                    needsThree.status().state());
        }
        return 0;
    }

    private static double seconds(Assay assay, List<Path> files, int atOnce) throws InterruptedException {
        Stopwatch watch = new Stopwatch();
        for (int first = 0; first < JOBS; first += atOnce) {
            List<Job> jobs = IntStream.range(first, first + atOnce)
                    .mapToObj(number -> assay.submit(files.get(number % files.size())))
                    .toList();
            for (Job job : jobs) {
                Preconditions.checkState(job.await().state() == JobState.COMPLETED, "%s did not complete", job.id());
            }
        }
        return watch.read().wallSeconds();
    }
}
