package dev.assay.orchestration.ledger;

import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Withdrawal;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one workflow that keeps the {@link Books}. A change that is refused leaves nothing in its history. */
@WorkflowInterface
public interface Ledger {
    String ID = "assay-ledger";

    @WorkflowMethod
    void run(Books.Saved books);

    @UpdateMethod
    long issue(Funding funding);

    @UpdateValidatorMethod(updateName = "issue")
    void checkIssue(Funding funding);

    @UpdateMethod
    void open(JobKey job);

    @UpdateValidatorMethod(updateName = "open")
    void checkOpen(JobKey job);

    @UpdateMethod
    void openOnChain(JobKey job);

    @UpdateValidatorMethod(updateName = "openOnChain")
    void checkOpenOnChain(JobKey job);

    @UpdateMethod
    long deposit(JobKey job, Funding funding);

    @UpdateValidatorMethod(updateName = "deposit")
    void checkDeposit(JobKey job, Funding funding);

    @UpdateMethod
    void hold(JobKey job, Map<HostName, Long> earned);

    @UpdateValidatorMethod(updateName = "hold")
    void checkHold(JobKey job, Map<HostName, Long> earned);

    @UpdateMethod
    void settle(JobKey job, Map<HostName, Long> payouts);

    @UpdateValidatorMethod(updateName = "settle")
    void checkSettlement(JobKey job, Map<HostName, Long> payouts);

    @UpdateMethod
    Books.Withdrawn withdraw(Withdrawal request);

    @UpdateValidatorMethod(updateName = "withdraw")
    void checkWithdrawal(Withdrawal request);

    @QueryMethod
    Books.Saved books();

    @QueryMethod
    Holding holding(HostName host);

    /** One host's part of the books. */
    record Holding(long balance, Books.@Nullable Withdrawn last) {}
}
