package dev.assay.activities.registry;

import dev.assay.activities.Heartbeat;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.chain.Payee;
import dev.assay.workflow.chain.SignedChequebook;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.OnChain;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Heartbeats while the chain's settler works, and tells a refusal from trouble that is to be waited out. */
public final class ChainTasks implements ChainSettler {
    private static final Logger LOG = LoggerFactory.getLogger(ChainTasks.class);

    private final Supplier<ChainSettler> chain;

    public ChainTasks(Supplier<ChainSettler> chain) {
        this.chain = chain;
    }

    @Override
    public Chequebook openOnChain(JobKey job, OnChain settings) {
        return run(FailureType.INVALID_JOB, settler -> settler.openOnChain(job, settings));
    }

    @Override
    public long deposit(JobKey job, Funding funding) {
        return run(FailureType.REFUSED, settler -> settler.deposit(job, funding));
    }

    @Override
    public Vetted vetPayee(ChainTerms terms, HostIdentity host, Payee payee) {
        return run(null, settler -> settler.vetPayee(terms, host, payee));
    }

    @Override
    public void secure(JobKey job, Chequebook book) {
        tell(settler -> settler.secure(job, book));
    }

    @Override
    public SignedChequebook signCheques(JobKey job, Chequebook book) {
        return run(null, settler -> settler.signCheques(job, book));
    }

    @Override
    public void settle(JobKey job, Map<HostName, Long> paid) {
        tell(settler -> settler.settle(job, paid));
    }

    private void tell(Consumer<ChainSettler> call) {
        var unused = run(null, settler -> {
            call.accept(settler);
            return true;
        });
    }

    /** With no type for a refusal, the call waits until the owner has mended its cause: hosts' pay depends on it. */
    private <T> T run(@Nullable FailureType refusal, Function<ChainSettler, T> call) {
        try {
            return Heartbeat.during(heartbeat -> call.apply(chain.get()));
        } catch (ChainException e) {
            if (refusal != null && !e.isPassing()) {
                throw refusal.failure(String.valueOf(e.getMessage()));
            }
            LOG.warn("A job waits for the chain: {}", e.getMessage());
            throw ApplicationFailure.newBuilder()
                    .setMessage(e.getMessage())
                    .setType("Unavailable")
                    .setCategory(ApplicationErrorCategory.BENIGN)
                    .build();
        }
    }
}
