package dev.assay.orchestration.round;

import dev.assay.orchestration.pool.HostPool;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.Traffic;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;
import java.util.Map;

/**
 * Some shards of one round of a large job, on hosts that the job has lent. A child workflow has a history of its own,
 * and few threads for Temporal's SDK to visit.
 */
@WorkflowInterface
public interface ShardGroup {
    String TYPE = "ShardGroup";

    static String id(JobKey job, int number) {
        return job.id() + "/group-" + number;
    }

    /** The id of the job that a workflow is, or is a group of. */
    static String jobOf(String workflowId) {
        return workflowId.replaceFirst("/group-\\d+$", "");
    }

    /** It reports what it has, even if that is not every shard. */
    @WorkflowMethod
    GroupReport run(GroupOrder order);

    @SignalMethod
    void callOff();

    /**
     * What a group is to do.
     *
     * @param attempts the job's count of tasks, which the group's own go on from
     * @param payableRows the most that it may promise pay for
     */
    record GroupOrder(
            Terms terms,
            int round,
            Weights start,
            List<Integer> shards,
            HostPool.Saved hosts,
            int attempts,
            long payableRows) {}

    /**
     * What came of it.
     *
     * @param replayedRows those that each host has earned by as a verifier
     * @param spent the blobs that the job may free, by shard-round
     */
    record GroupReport(
            List<GroupResult> results,
            Journal.Saved journal,
            HostPool.Saved hosts,
            Map<HostName, Long> replayedRows,
            Map<HostName, Traffic> traffic,
            Map<String, List<SpentBlobs.Spent>> spent) {}
}
