package dev.assay.activities.registry;

import dev.assay.orchestration.ByProtocol;
import dev.assay.orchestration.Replayer;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.JobKey;
import io.temporal.client.WorkflowClient;
import java.util.Map;

/** What a request for predictions leaves in the owner's records: bans, and a settled escrow. */
public final class RequestRecords {
    private final WorkflowClient client;
    private final JobDirectory jobs;
    private final LedgerClient credits;

    public RequestRecords(WorkflowClient client, Vault vault) {
        this.client = client;
        this.jobs = new JobDirectory(client, vault);
        this.credits = new LedgerClient(client, vault);
    }

    public void ban(JobKey request, RequestStatus.Liar liar) {
        new HostDirectory(client).ban(liar.host(), "convicted in request " + request.id() + ": " + liar.reason());
        jobs.announceBan(liar.host(), request);
    }

    /** Pays for the parts that a terminated request had filled, and refunds the rest. */
    public void settle(JobKey request, Sealed history) {
        if (credits.books().escrows().stream().anyMatch(open -> open.job().equals(request))) {
            credits.settleIfOpen(request, lastSettlement(request, history));
        }
    }

    private Settlement lastSettlement(JobKey request, Sealed history) {
        Settlement refund = Settlement.of(0, Map.of());
        try {
            return Replayer.replay(
                            client,
                            request.id(),
                            jobs.history(history),
                            InferenceJob.class,
                            input -> new ByProtocol.Request())
                    .map(closed -> closed.status().ledger().settlement())
                    .orElse(refund);
        } catch (IllegalStateException e) {
            // A history that does not replay may be why it was terminated.
            return refund;
        }
    }
}
