package dev.assay.workflow.job;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.work.Batching;
import java.util.Collections;
import java.util.List;

/** What the first hosts' calibrations settled: the profile, the pace, and the estimate that follows from it. */
public record Forecast(Sha256 profile, double secondsPerStep, JobStatus.Estimate estimate) {
    // The steps of a round besides training: grants, uploads, checks and the aggregate.
    private static final double OVERHEAD_SECONDS_PER_ROUND = 0.4;

    // The most that hosts' word can stretch the pace beyond the coordinator's own.
    private static final double SLOWEST = 10;

    static Forecast of(JobSpec job, Plan plan, Sha256 profile, List<HeldHost> hosts) {
        double[] probes = hosts.stream()
                .mapToDouble(host -> host.calibration().secondsPerStep())
                .sorted()
                .toArray();
        double own = plan.calibration().secondsPerStep();
        double secondsPerStep = Math.max(own / SLOWEST, Math.min(probes[probes.length / 2], SLOWEST * own));

        JobSpec.Training training = job.training();
        double rows = 0;
        for (int shardRows : plan.shardRows()) {
            rows += (double) shardRows
                    * training.stepsFor(shardRows)
                    / new Batching(shardRows, training.batchSize()).batches();
        }
        int steps = training.stepsFor(Collections.max(plan.shardRows()));
        Verify verify = job.verify();
        int segments = Math.min(verify.segments(), steps);
        double replayed = verify.rate() * verify.verifiers() * verify.checksAmong(segments) / segments;
        double turns = Math.ceil((double) job.shards() / hosts.size());
        double seconds =
                training.rounds() * (turns * steps * secondsPerStep * (1 + replayed) + OVERHEAD_SECONDS_PER_ROUND);
        double tflops = training.rounds() * rows * plan.model().trainingFlopsPerRow() / 1e12;
        return new Forecast(
                profile, secondsPerStep, new JobStatus.Estimate(tflops, Math.round(seconds * 10) / 10.0, 0));
    }
}
