package dev.assay.workflow.job;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Effort;
import dev.assay.workflow.work.LinkSpeed;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the first hosts' calibrations settled: the profile, the pace, and the estimate that follows from it.
 *
 * @param estimators the hosts whose probes gave the pace; with none it is the coordinator's own
 */
public record Forecast(Sha256 profile, double secondsPerStep, List<HostName> estimators, Effort estimate) {
    // The most that hosts' word can stretch the pace beyond the coordinator's own.
    private static final double SLOWEST = 10;

    public static Forecast of(JobSpec job, Plan plan, Sha256 profile, List<HeldHost> hosts) {
        List<HeldHost> estimators = hosts.stream()
                .sorted(Comparator.comparingInt(host -> host.lease().number()))
                .limit(job.estimators())
                .toList();
        double own = plan.calibration().secondsPerStep();
        double[] probes = estimators.stream()
                .mapToDouble(host -> host.calibration().secondsPerStep())
                .sorted()
                .toArray();
        double median = probes.length == 0 ? own : (probes[(probes.length - 1) / 2] + probes[probes.length / 2]) / 2;
        // Another kind of device may well be a hundred times faster than the coordinator.
        double secondsPerStep = Math.max(plan.refereed() ? own / SLOWEST : 0, Math.min(median, SLOWEST * own));

        Workload work = new Workload(job, plan);
        int rounds = job.training().rounds();
        Effort estimate = new Effort(
                work.price().tflops(work.trainingRows(0, rounds)),
                work.price().tflops(work.verificationRows(0, rounds)),
                Math.round(10
                                * RoundTime.total(
                                        job,
                                        plan,
                                        secondsPerStep,
                                        Math.max(hosts.size(), job.hosts().min()),
                                        link(estimators)))
                        / 10.0,
                work.price().cover(work.rows(0, rounds) + work.marginRows()),
                work.deterringStake());
        return new Forecast(
                profile, secondsPerStep, estimators.stream().map(HeldHost::name).toList(), estimate);
    }

    /** That of the median estimator, unless it is on a local network. */
    private static @Nullable LinkSpeed link(List<HeldHost> estimators) {
        List<LinkSpeed> slow = estimators.stream()
                .map(host -> host.calibration().link())
                .filter(Objects::nonNull)
                .sorted(Comparator.comparingDouble(LinkSpeed::upBytesPerSecond))
                .toList();
        int median = (estimators.size() - 1) / 2;
        return median < slow.size() ? slow.get(median) : null;
    }
}
