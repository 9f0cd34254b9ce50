package dev.assay.orchestration;

import dev.assay.orchestration.archive.JobArchiveWorkflow;
import dev.assay.orchestration.archive.JobIndexWorkflow;
import dev.assay.orchestration.host.HostRecordWorkflow;
import dev.assay.orchestration.inference.RequestWatchWorkflow;
import dev.assay.orchestration.ledger.LedgerWorkflow;
import dev.assay.orchestration.round.ShardGroupWorkflow;
import dev.assay.orchestration.sweep.SweepWorkflow;
import dev.assay.workflow.ledger.RefusedException;
import dev.assay.workflow.spec.InvalidJobException;
import io.temporal.common.converter.DataConverterException;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkflowImplementationOptions;

/** Every workflow, as a coordinator, a test or an auditor runs it. */
public final class Workflows {
    /** A job has a workflow thread for each shard, each verifier and each open offer. */
    public static final int MOST_THREADS = 10_000;

    /** Each host has a record, and those must not push a running job out. */
    public static final int MOST_CACHED = 2_000;

    /** Bad input fails its workflow or its update. By default it would be retried for ever. */
    static final WorkflowImplementationOptions OPTIONS = WorkflowImplementationOptions.newBuilder()
            .setFailWorkflowExceptionTypes(
                    DataConverterException.class, InvalidJobException.class, RefusedException.class)
            .build();

    private Workflows() {}

    public static void register(Worker worker) {
        worker.registerWorkflowImplementationTypes(
                OPTIONS,
                ByProtocol.Job.class,
                ByProtocol.Estimate.class,
                ByProtocol.Request.class,
                ShardGroupWorkflow.class,
                SweepWorkflow.class,
                LedgerWorkflow.class,
                HostRecordWorkflow.class,
                RequestWatchWorkflow.class,
                JobArchiveWorkflow.class,
                JobIndexWorkflow.class);
    }
}
