package dev.assay.workflow.sweep;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.assay.workflow.status.JobStatus;
import java.util.List;
import java.util.Optional;

/**
 * A sweep with the status of each job that it has started. As JSON it is the sweep's status, with {@code jobs} added.
 */
public record SweepResult(@JsonUnwrapped SweepStatus sweep, List<JobStatus> jobs) {
    public Optional<JobStatus> statusOf(SweepStatus.Member member) {
        return jobs.stream().filter(job -> job.key().equals(member.job())).findFirst();
    }

    /** The keys whose values are not the same for all jobs. */
    public List<String> variedKeys() {
        return sweep.members().stream()
                .flatMap(member -> member.set().keySet().stream())
                .distinct()
                .filter(key -> sweep.members().stream()
                                .map(member -> member.set().get(key))
                                .distinct()
                                .count()
                        > 1)
                .toList();
    }
}
