package dev.assay.activities.registry;

import com.google.protobuf.util.Timestamps;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.ArchivedRequest;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.status.Payments;
import io.temporal.api.history.v1.History;
import io.temporal.client.WorkflowClient;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a request for predictions leaves in the owner's records: its entry and archive, bans, and a settled escrow. */
public final class RequestRecords {
    private final WorkflowClient client;
    private final Vault vault;
    private final JobDirectory jobs;
    private final RequestDirectory requests;
    private final Settlers settlers;

    public RequestRecords(WorkflowClient client, Vault vault, Supplier<ChainSettler> chain) {
        this.client = client;
        this.vault = vault;
        this.jobs = new JobDirectory(client, vault);
        this.requests = new RequestDirectory(client, vault);
        this.settlers = new Settlers(client, vault, chain);
    }

    public void list(JobEntry entry) {
        requests.record(entry);
    }

    public void ban(JobKey request, RequestStatus.Liar liar) {
        new HostDirectory(client, vault)
                .ban(liar.host(), "convicted in request " + request.id() + ": " + liar.reason());
        jobs.announceBan(liar.host(), request);
    }

    /** A request that was terminated has left its escrow open: the parts that it had filled are paid for. */
    public void close(JobKey request, @Nullable Sealed history) {
        RequestStatus result;
        long started;
        if (history == null) {
            result = RequestStatus.failed(
                    request.id(), Archiver.DELETED, Payments.settled(settlers.settleAsHeld(request)));
            started = requests.find(request.address())
                    .map(JobEntry::startedEpochMillis)
                    .orElseGet(System::currentTimeMillis);
        } else {
            History run = jobs.history(history);
            result = requests.result(request, run);
            var unusedIfItHadSettled =
                    settlers.settleIfOpen(request, result.ledger().settlement());
            started = Timestamps.toMillis(run.getEvents(0).getEventTime());
        }
        Sealed archive = vault.storeRecord(new ArchivedRequest(result, history));
        requests.record(new JobEntry(request, started, JobEntry.Ending.of(result, archive)));
    }
}
