package dev.assay.workflow;

import dev.assay.workflow.archive.JobArchiveWorkflow;
import dev.assay.workflow.archive.JobIndexWorkflow;
import dev.assay.workflow.host.HostRecordWorkflow;
import dev.assay.workflow.inference.InferenceJobWorkflow;
import dev.assay.workflow.inference.RequestWatchWorkflow;
import dev.assay.workflow.job.JobEstimateWorkflow;
import dev.assay.workflow.job.TrainingJobWorkflow;
import dev.assay.workflow.ledger.LedgerWorkflow;
import io.temporal.common.converter.DataConverterException;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkflowImplementationOptions;

/** Every workflow, as a coordinator, a test or an auditor runs it. */
public final class Workflows {
    /** Input that cannot be decoded fails its workflow, where by default it would be retried for ever. */
    public static final WorkflowImplementationOptions OPTIONS = WorkflowImplementationOptions.newBuilder()
            .setFailWorkflowExceptionTypes(DataConverterException.class)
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
