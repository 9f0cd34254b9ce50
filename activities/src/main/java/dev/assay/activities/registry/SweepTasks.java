package dev.assay.activities.registry;

import dev.assay.orchestration.activity.SweepActivities;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.store.Vault;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.Payments;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowUpdateException;
import java.util.Objects;

/** Moves credits from a sweep's escrow into its jobs', through the update that a user's deposit takes too. */
public final class SweepTasks implements SweepActivities {
    // An escrow takes only so many deposits, so a job that needs a little more gets this share of what it has had.
    private static final int SHARE_AHEAD = 10;

    private final WorkflowClient client;
    private final LedgerClient credits;

    public SweepTasks(WorkflowClient client, Vault vault) {
        this.client = client;
        this.credits = new LedgerClient(client, vault);
    }

    @Override
    public Funded fundJob(JobKey escrow, String job, String request) {
        TrainingJob workflow = client.newWorkflowStub(TrainingJob.class, job);
        long held = credits.books().balance(Accounts.escrow(escrow));
        try {
            Payments ledger = workflow.status().ledger();
            long missing = Objects.requireNonNullElse(ledger.missing(), 0L);
            if (missing == 0 || missing > held) {
                return new Funded(held, missing);
            }
            long given = Math.min(held, missing + ledger.deposited() / SHARE_AHEAD);
            var unused = workflow.deposit(Json.MAPPER.valueToTree(new Funding(given, request, escrow)));
            return new Funded(held - given, 0);
        } catch (WorkflowNotFoundException | WorkflowUpdateException hasEnded) {
            return new Funded(held, 0);
        }
    }
}
