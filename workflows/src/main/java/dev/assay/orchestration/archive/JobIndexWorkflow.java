package dev.assay.orchestration.archive;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.job.Listing;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Queues;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Holds the recent jobs itself, and moves older ones to the store so that its state always fits in a payload. */
public final class JobIndexWorkflow implements JobIndex {
    private static final int EVENTS_PER_RUN = 1_000;
    private static final int ENTRIES_PER_PAGE = 200;

    private final List<Sealed> pages;
    private final Map<JobKey, JobEntry> recent = new LinkedHashMap<>();

    @WorkflowInit
    public JobIndexWorkflow(Listing listing) {
        pages = new ArrayList<>(listing.pages());
        listing.recent().forEach(entry -> recent.put(entry.job(), entry));
    }

    @Override
    public void run(Listing initial) {
        Workflow.await(() -> Workflow.getInfo().getHistoryLength() >= EVENTS_PER_RUN);
        List<JobEntry> ended =
                recent.values().stream().filter(entry -> entry.ending() != null).toList();
        if (ended.size() >= ENTRIES_PER_PAGE) {
            pages.add(Stubs.archive(Queues.COORDINATOR, ended.size() + " ended jobs")
                    .storeEntries(ended));
            ended.forEach(entry -> recent.remove(entry.job()));
        }
        Workflow.continueAsNew(listing());
    }

    @Override
    public void record(JobEntry entry) {
        if (entry == null) {
            return;
        }
        // A registration that is retried late must not undo the ending.
        recent.merge(entry.job(), entry, (known, given) -> given.ending() == null ? known : given);
    }

    @Override
    public Listing listing() {
        return new Listing(List.copyOf(pages), List.copyOf(recent.values()));
    }
}
