package dev.assay.orchestration.ledger;

import static java.util.Objects.requireNonNull;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Entry;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Withdrawal;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInit;
import java.util.List;
import java.util.Map;

/** Holds the balances and the recent entries, and moves older entries to the store so that its state stays small. */
public final class LedgerWorkflow implements Ledger {
    private static final int EVENTS_PER_RUN = 1_000;
    private static final int ENTRIES_PER_PAGE = 1_000;

    private final Books books;

    @WorkflowInit
    public LedgerWorkflow(Books.Saved saved) {
        this.books = new Books(saved, Workflow::currentTimeMillis);
    }

    @Override
    public void run(Books.Saved saved) {
        // The books would be lost with this workflow, so it does not let itself be cancelled.
        Workflow.newDetachedCancellationScope(() -> {
                    Workflow.await(() -> Workflow.getInfo().getHistoryLength() >= EVENTS_PER_RUN
                            || books.recentEntries() >= ENTRIES_PER_PAGE);
                    while (books.recentEntries() >= ENTRIES_PER_PAGE) {
                        List<Entry> page = books.save().recent().subList(0, ENTRIES_PER_PAGE);
                        books.paged(
                                page.size(),
                                Stubs.bank("entries from " + page.get(0).number())
                                        .storePage(page));
                    }
                    Workflow.await(Workflow::isEveryHandlerFinished);
                })
                .run();
        Workflow.continueAsNew(books.save());
    }

    @Override
    public long issue(Funding funding) {
        return books.issue(funding);
    }

    @Override
    public void checkIssue(Funding funding) {
        books.checkIssue(funding);
    }

    @Override
    public void open(JobKey job) {
        books.open(job);
    }

    @Override
    public void checkOpen(JobKey job) {
        requireNonNull(job, "job");
    }

    @Override
    public void openOnChain(JobKey job) {
        books.openOnChain(job);
    }

    @Override
    public void checkOpenOnChain(JobKey job) {
        checkOpen(job);
    }

    @Override
    public long deposit(JobKey job, Funding funding) {
        return books.deposit(job, funding);
    }

    @Override
    public void checkDeposit(JobKey job, Funding funding) {
        books.checkDeposit(job, funding);
    }

    @Override
    public void hold(JobKey job, Map<HostName, Long> earned) {
        books.hold(job, earned);
    }

    @Override
    public void checkHold(JobKey job, Map<HostName, Long> earned) {
        books.checkPayouts(job, earned);
    }

    @Override
    public void checkSettlement(JobKey job, Map<HostName, Long> payouts) {
        books.checkPayouts(job, payouts);
    }

    @Override
    public void settle(JobKey job, Map<HostName, Long> payouts) {
        books.settle(job, payouts);
    }

    @Override
    public Books.Withdrawn withdraw(Withdrawal request) {
        return books.withdraw(request);
    }

    @Override
    public void checkWithdrawal(Withdrawal request) {
        books.checkWithdrawal(request);
    }

    @Override
    public Books.Saved books() {
        return books.save();
    }

    @Override
    public Holding holding(HostName host) {
        return new Holding(books.balance(Accounts.host(host)), books.lastWithdrawal(host));
    }
}
