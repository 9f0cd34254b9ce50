package dev.assay.activities.registry;

import dev.assay.orchestration.ledger.Ledger;
import dev.assay.orchestration.ledger.LedgerWorkflow;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.store.Vault;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Entry;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowUpdateException;
import io.temporal.failure.ApplicationFailure;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The owner's credits, read and changed through the {@link Ledger} workflow. The first change starts it. */
public final class LedgerClient {
    private static final KeptWorkflow.Kind<Ledger, Books.Saved> KIND = new KeptWorkflow.Kind<>(
            Ledger.class, Books.Saved.class, Books.Saved.EMPTY, LedgerWorkflow::new, Ledger::books);

    private final Vault vault;
    private final KeptWorkflow<Ledger, Books.Saved> ledger;

    public LedgerClient(WorkflowClient client, Vault vault) {
        this.vault = vault;
        this.ledger = new KeptWorkflow<>(client, vault, KIND, Ledger.ID, "The books of all credits. Leave it running");
    }

    public Books.Saved books() {
        return ledger.state();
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
        return change(books -> books.issue(funding));
    }

    Ledger.Holding holding(HostName host) {
        return ledger.read(books -> books.holding(host)).orElse(new Ledger.Holding(0, null));
    }

    /** What the entries say of an escrow that is closed. */
    Settlement booked(JobKey job) {
        String escrow = Accounts.escrow(job);
        long deposited = 0;
        Map<HostName, Long> paid = new TreeMap<>();
        for (Entry entry : entries().toList()) {
            if (entry.to().equals(escrow)) {
                deposited += entry.credits();
            } else if (entry.from().equals(escrow)) {
                Accounts.payeeOf(entry.to()).ifPresent(host -> paid.put(host, entry.credits()));
            }
        }
        return Settlement.of(deposited, paid);
    }

    void copy() {
        ledger.copy();
    }

    public void tell(Consumer<Ledger> update) {
        var unused = change(books -> {
            update.accept(books);
            return true;
        });
    }

    /** A refusal is thrown as the ledger worded it. */
    public <T> T change(Function<Ledger, T> update) {
        try {
            return ledger.change(update);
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

    public Optional<Books.Open> escrow(JobKey job) {
        return books().escrows().stream().filter(open -> open.job().equals(job)).findFirst();
    }
}
