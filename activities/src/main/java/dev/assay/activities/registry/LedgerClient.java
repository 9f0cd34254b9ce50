package dev.assay.activities.registry;

import dev.assay.orchestration.Replayer;
import dev.assay.orchestration.ledger.Ledger;
import dev.assay.orchestration.ledger.LedgerWorkflow;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.store.Vault;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Entry;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import io.temporal.api.history.v1.History;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowQueryException;
import io.temporal.client.WorkflowUpdateException;
import io.temporal.failure.ApplicationFailure;
import java.util.function.Function;
import java.util.stream.Stream;

/** The owner's credits, read and changed through the {@link Ledger} workflow. The first change starts it. */
public final class LedgerClient {
    private final WorkflowClient client;
    private final Vault vault;

    public LedgerClient(WorkflowClient client, Vault vault) {
        this.client = client;
        this.vault = vault;
    }

    public Books.Saved books() {
        try {
            return WorkflowRuns.ifExists(ledger()::books).orElse(Books.Saved.EMPTY);
        } catch (WorkflowQueryException e) {
            History history = client.fetchHistory(Ledger.ID).getHistory();
            var started = history.getEvents(0).getWorkflowExecutionStartedEventAttributes();
            Books.Saved start = WorkflowRuns.first(started.getInput(), Books.Saved.class);
            return Replayer.replay(client, Ledger.ID, history, Ledger.class, input -> new LedgerWorkflow(start))
                    .map(Ledger::books)
                    .orElse(start);
        }
    }

    /** Every entry, oldest first. */
    public Stream<Entry> entries() {
        Books.Saved books = books();

        return Stream.concat(
                books.pages().stream().flatMap(page -> Stream.of(vault.loadRecord(page, Entry[].class))),
                books.recent().stream());
    }

    /** Returns the owner's balance. */
    public long issue(Funding funding) {
        return change(ledger -> ledger.issue(funding));
    }

    Ledger.Holding holding(HostName host) {
        try {
            return WorkflowRuns.ifExists(() -> ledger().holding(host)).orElse(new Ledger.Holding(0, null));
        } catch (WorkflowQueryException terminated) {
            start();
            return ledger().holding(host);
        }
    }

    void settleIfOpen(JobKey job, Settlement settlement) {
        if (books().escrows().stream().anyMatch(open -> open.job().equals(job))) {
            change(ledger -> {
                ledger.settle(job, settlement.paid());
                return true;
            });
        }
    }

    /** A refusal is thrown as the ledger worded it. */
    <T> T change(Function<Ledger, T> update) {
        try {
            return WorkflowRuns.ifExists(() -> update.apply(ledger())).orElseGet(() -> {
                start();
                return update.apply(ledger());
            });
        } catch (WorkflowUpdateException e) {
            throw refusal(e);
        }
    }

    /** An update fails only by being refused. The SDK keeps the words of a validator's failure, but not its type. */
    public static RuntimeException refusal(WorkflowUpdateException failure) {
        return failure.getCause() instanceof ApplicationFailure refused
                ? FailureType.REFUSED.failure(refused.getOriginalMessage())
                : failure;
    }

    /** After a ledger that was terminated, the new one starts from its books. */
    private void start() {
        var options = WorkflowRuns.options(Ledger.ID, "The books of all credits. Leave it running");
        Ledger fresh = client.newWorkflowStub(Ledger.class, options.build());
        try {
            WorkflowClient.start(fresh::run, books());
        } catch (WorkflowExecutionAlreadyStarted e) {
            // Another change was first.
        }
    }

    private Ledger ledger() {
        return client.newWorkflowStub(Ledger.class, Ledger.ID);
    }
}
