package dev.assay.workflow.sweep;

import static java.util.Objects.requireNonNull;

import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.status.JobState;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sweep as it stands. {@code docs/sweeps.md} describes each field.
 *
 * @param best the id of the job with the best figure, among those that have delivered a model
 * @param missing the credits that its jobs are waiting for, beyond what its escrow holds
 */
public record SweepStatus(
        int version,
        String id,
        String run,
        JobState state,
        @Nullable String error,
        Monitor monitor,
        @Nullable String best,
        List<Member> members,
        long deposited,
        @Nullable Long missing) {
    public static final int VERSION = 1;

    /**
     * One job.
     *
     * @param job missing until it has started
     * @param ending missing until it has ended
     * @param figure the monitored one of the model that it delivered
     * @param stoppedAsWorse whether the sweep has told it to stop, since it did worse than most
     */
    public record Member(
            Map<String, String> set,
            @Nullable JobKey job,
            @Nullable JobState ending,
            @Nullable Double figure,
            boolean stoppedAsWorse) {}

    /** The first of the best. */
    public static @Nullable String best(Monitor monitor, List<Member> members) {
        return members.stream()
                .filter(member -> member.figure != null)
                .reduce((best, next) -> monitor.rank(next.figure) < monitor.rank(best.figure) ? next : best)
                .map(member -> requireNonNull(member.job).id())
                .orElse(null);
    }

    /** This status of a workflow that has closed without the chance to say so. */
    public SweepStatus terminated() {
        return new SweepStatus(
                version,
                id,
                run,
                JobState.FAILED,
                "the workflow was terminated",
                monitor,
                best,
                members,
                deposited,
                null);
    }
}
