package dev.assay.orchestration.archive;

import dev.assay.orchestration.activity.ArchiveActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Queues;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;

/** Exports each run of a job as it closes. */
public final class JobArchiveWorkflow implements JobArchive {

    @Override
    public JobEntry run(JobEntry entry, String runId, List<Sealed> exported) {
        List<Sealed> histories = new ArrayList<>(exported);
        String next = runId;
        while (next != null) {
            if (Workflow.getInfo().isContinueAsNewSuggested()) {
                Workflow.continueAsNew(entry, next, histories);
            }
            ArchiveActivities.Exported run = Stubs.archive(
                            Queues.ARCHIVE,
                            "wait for run " + (histories.size() + 1) + " to close, and store its history")
                    .exportRun(entry.job(), next);
            if (run.history() != null) {
                histories.add(run.history());
            }
            next = run.nextRunId();
        }
        return Stubs.archive(Queues.ARCHIVE, "store the result").finish(entry, histories);
    }
}
