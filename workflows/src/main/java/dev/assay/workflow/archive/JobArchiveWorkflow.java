package dev.assay.workflow.archive;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Queues;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;

/** Exports each run of a job as it closes. */
public final class JobArchiveWorkflow implements JobArchive {
    private final ArchiveActivities archive = Archives.on(Queues.ARCHIVE);

    @Override
    public JobEntry run(JobEntry entry, String runId, List<Sealed> exported) {
        List<Sealed> histories = new ArrayList<>(exported);
        String next = runId;
        while (next != null) {
            if (Workflow.getInfo().isContinueAsNewSuggested()) {
                Workflow.continueAsNew(entry, next, histories);
            }
            ArchiveActivities.Exported run = archive.exportRun(entry.job(), next);
            histories.add(run.history());
            next = run.nextRunId();
        }
        return archive.finish(entry, histories);
    }
}
