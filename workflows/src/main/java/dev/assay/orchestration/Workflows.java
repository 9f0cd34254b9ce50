package dev.assay.orchestration;

import dev.assay.orchestration.archive.JobArchiveWorkflow;
import dev.assay.orchestration.archive.JobIndexWorkflow;
import dev.assay.orchestration.host.HostRecordWorkflow;
import dev.assay.orchestration.inference.InferenceJobWorkflow;
import dev.assay.orchestration.inference.RequestWatchWorkflow;
import dev.assay.orchestration.job.JobEstimateWorkflow;
import dev.assay.orchestration.job.TrainingJobWorkflow;
import dev.assay.orchestration.ledger.LedgerWorkflow;
import dev.assay.workflow.ledger.RefusedException;
import io.temporal.common.converter.DataConverterException;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkflowImplementationOptions;

/** Every workflow, as a coordinator, a test or an auditor runs it. */
public final class Workflows {
    /** Input that cannot be decoded fails its workflow, and a refusal its update. By default both would be retried for ever. */
    public static final WorkflowImplementationOptions OPTIONS = WorkflowImplementationOptions.newBuilder()
            .setFailWorkflowExceptionTypes(DataConverterException.class, RefusedException.class)
            .build();

    private Workflows() {}

    public static void register(Worker worker) {
        worker.registerWorkflowImplementationTypes(
                OPTIONS,
                TrainingJobWorkflow.class,
                JobEstimateWorkflow.class,
                LedgerWorkflow.class,
                HostRecordWorkflow.class,
                InferenceJobWorkflow.class,
                RequestWatchWorkflow.class,
                JobArchiveWorkflow.class,
                JobIndexWorkflow.class);
    }
}
