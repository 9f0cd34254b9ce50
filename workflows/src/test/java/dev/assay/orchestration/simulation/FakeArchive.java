package dev.assay.orchestration.simulation;

import dev.assay.orchestration.activity.ArchiveActivities;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;
import java.util.List;

/** Follows no job: the histories stay on the server, where the simulation replays them. */
final class FakeArchive implements ArchiveActivities {
    private final FakeStore store;

    FakeArchive(FakeStore store) {
        this.store = store;
    }

    @Override
    public boolean register(JobEntry entry) {
        return false;
    }

    @Override
    public Exported exportRun(JobKey job, String runId) {
        return new Exported(store.put(runId, 100), null);
    }

    @Override
    public JobEntry finish(JobEntry entry, List<Sealed> histories) {
        return entry;
    }

    @Override
    public Sealed storeEntries(List<JobEntry> entries) {
        return store.put(entries.toArray(JobEntry[]::new), 100);
    }
}
