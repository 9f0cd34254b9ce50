package dev.assay.activities.registry;

import dev.assay.orchestration.sweep.Sweep;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Books;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.client.WorkflowClient;
import java.util.Map;

/** Looks after the owner's records where no command and no job does. Any number of coordinators may do so at once. */
public final class RecordKeeper {
    private final WorkflowRuns runs;
    private final Archives archives;
    private final IndexClient jobs;
    private final IndexClient requests;
    private final LedgerClient credits;
    private final HostDirectory hosts;

    public RecordKeeper(WorkflowClient client, Vault vault) {
        this.runs = new WorkflowRuns(client);
        this.archives = new Archives(client);
        this.jobs = new IndexClient(client, vault, IndexClient.Kind.JOBS);
        this.requests = new IndexClient(client, vault, IndexClient.Kind.REQUESTS);
        this.credits = new LedgerClient(client, vault);
        this.hosts = new HostDirectory(client, vault);
    }

    /** For records that an earlier release or Temporal's own tools changed last. */
    public void copyToTheStore() {
        credits.copy();
        jobs.copy();
        requests.copy();
        hosts.copy();
    }

    /** Without its archive, a job that is terminated would keep its escrow for ever. */
    public void restartArchives() {
        jobs.unended().forEach(archives::followJob);
        requests.unended().forEach(request -> archives.followRequest(request.job()));
    }

    /** One that was terminated, reset or deleted has left its escrow open, and after a reset its jobs running. */
    public void windUpEndedSweeps() {
        for (JobEntry job : jobs.unended()) {
            runs.describe(job.job().id(), null)
                    .filter(run -> WorkflowRuns.isOpen(run) && run.hasParentExecution())
                    .map(WorkflowExecutionInfo::getParentExecution)
                    .flatMap(parent -> runs.describe(parent.getWorkflowId(), parent.getRunId()))
                    .filter(parent -> parent.getType().getName().equals(Sweep.TYPE) && !WorkflowRuns.isOpen(parent))
                    .ifPresent(parent -> runs.cancel(job.job().id()));
        }
        for (Books.Open open : credits.books().escrows()) {
            if (Accounts.sweepRun(open.job())
                    .filter(run -> !runs.isOpen(open.job().id(), run))
                    .isPresent()) {
                credits.tell(books -> books.settle(open.job(), Map.of()));
            }
        }
    }
}
