package dev.assay.orchestration.ledger;

import dev.assay.orchestration.activity.PayeeActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.HostCalls;
import dev.assay.orchestration.pool.Provisioning;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.chain.ChainPayroll;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.chain.Payee;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Journal;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Backs a job's promises with reservations on a chain, and pays by cheque. One transaction serves all hosts that wait. */
public final class ChainBacking implements Backing {
    // A host may have a stake to lock first.
    private static final Duration TO_ENROL = Duration.ofMinutes(10);
    private static final Duration LOCK_RENEWAL = Duration.ofDays(1);
    private static final Duration LEASE_RENEWAL = Duration.ofSeconds(15);
    private static final int RENEWALS_UNTIL_SLOW = 20;

    private final JobKey job;
    private final ChainPayroll pay;
    private final LongSupplier ahead;
    private final HeldHosts held;
    private final HostCalls calls;
    private final Journal journal;
    private final List<LongSupplier> lacking = new ArrayList<>();

    /** The reservations that the chain has confirmed. */
    private final Map<HostName, Long> secured = new HashMap<>();

    private boolean wanted;
    private boolean securing;
    private boolean closed;
    private @Nullable String refusal;

    /** {@code ahead} says how much a reservation may take beyond what is needed now. */
    public ChainBacking(
            JobKey job,
            ChainPayroll pay,
            LongSupplier ahead,
            HeldHosts held,
            JobSpec.Timeouts timeouts,
            Journal journal) {
        this.job = job;
        this.pay = pay;
        this.ahead = ahead;
        this.held = held;
        this.calls = new HostCalls(timeouts);
        this.journal = journal;
        // The run before may have ended in the middle of a call.
        this.wanted = !pay.book().hosts().isEmpty();
        Promise<Void> unusedSecuring = Parallel.regardless(() -> Async.procedure(this::keepSecuring));
        Promise<Void> unusedRenewing = Parallel.regardless(() -> Async.procedure(this::keepLocked));
    }

    @Override
    public Reply<Optional<Objection>> enrol(HostIdentity host, Lease lease, LongSupplier promisedRows) {
        var task = new PayeeActivities.EnrolTask(lease, pay.terms());
        Reply<Optional<PayeeActivities.Enrolled>> reply = calls.call(
                PayeeActivities.class,
                host.name(),
                "the terms",
                TO_ENROL,
                stub -> Provisioning.unlessOutdated(() -> stub.enrol(task)));
        if (reply instanceof Reply.Lost<?> lost) {
            return new Reply.Lost<>(lost.loss(), lost.startedEpochMillis());
        }
        return new Reply.Answer<>(((Reply.Answer<Optional<PayeeActivities.Enrolled>>) reply)
                .value()
                .map(answer -> objection(host, answer, promisedRows))
                .orElse(Optional.of(Objection.of(Objection.Cause.OUTDATED))));
    }

    private Optional<Objection> objection(
            HostIdentity host, PayeeActivities.Enrolled answer, LongSupplier promisedRows) {
        Payee payee = answer.payee();
        if (payee == null) {
            return Optional.of(Objection.notPayable(String.valueOf(answer.lacks())));
        }
        String said = Stubs.chain(host.name().value())
                .vetPayee(pay.terms(), host, payee)
                .refusal();
        if (said != null) {
            return Optional.of(Objection.notPayable(said));
        }
        // One that comes again may have left since it missed its reservation, which a reorganisation can undo.
        secured.remove(host.name());
        pay.recount(host.name(), Math.max(answer.rows(), promisedRows.getAsLong()));
        return pay.enrol(host.name(), payee.address())
                ? Optional.empty()
                : Optional.of(Objection.of(Objection.Cause.ADDRESS_IN_USE));
    }

    @Override
    public boolean trySetAside(HostName host, long rows) {
        if (pay.missing(host, rows) > 0) {
            return false;
        }
        pay.reserve(host, rows, ahead.getAsLong());
        return true;
    }

    @Override
    public void reserve(HostName host, long rows) {
        BooleanSupplier isSecured = () -> secured.getOrDefault(host, 0L) >= pay.needed(host, rows);
        while (!isSecured.getAsBoolean()) {
            awaitDeposit(() -> pay.missing(host, rows));
            pay.reserve(host, rows, ahead.getAsLong());
            wanted = true;
            long needed = pay.needed(host, rows);
            Workflow.await(() -> refusal != null || secured.getOrDefault(host, 0L) >= needed || (!wanted && !securing));
            if (refusal != null) {
                throw FailureType.REFUSED.failure(refusal);
            }
        }
    }

    private void awaitDeposit(LongSupplier missing) {
        lacking.add(missing);
        try {
            Workflow.await(() -> missing.getAsLong() == 0);
        } finally {
            lacking.remove(missing);
        }
    }

    @Override
    public void handOver(HostName host, long rows) {
        reserve(host, rows);
        pay.hand(host, rows);
    }

    @Override
    public long missing() {
        return lacking.stream().mapToLong(LongSupplier::getAsLong).sum();
    }

    @Override
    public long stranded(Payroll payroll) {
        return pay.stranded(payroll.promisedRows());
    }

    @Override
    public boolean hasWasted(HostName host, Payroll payroll) {
        return pay.hasWasted(host, payroll.promisedRows().getOrDefault(host, 0L));
    }

    @Override
    public void convict(HostName host) {
        pay.convict(host);
        wanted |= pay.terms().stake() > 0;
    }

    @Override
    public void afterRound(Payroll payroll) {
        Map<HostName, Long> before = pay.book().cheques();
        payroll.closeRound();
        pay.closeRound(payroll.earned());
        if (!pay.book().cheques().equals(before)) {
            sign();
        }
    }

    @Override
    public Map<HostName, Long> payable(Map<HostName, Long> earned) {
        return pay.payable(earned);
    }

    @Override
    public Map<HostName, Long> close(Map<HostName, Long> earned) {
        closed = true;
        pay.close(earned);
        sign();
        return pay.book().cheques();
    }

    @Override
    public Chequebook book() {
        return pay.book();
    }

    @Override
    public ChainPayroll.Saved save() {
        return pay.save();
    }

    private void sign() {
        var unused = Parallel.regardless(() -> Stubs.chain("the hosts' cheques").signCheques(job, pay.book()));
    }

    private void keepSecuring() {
        while (refusal == null) {
            Workflow.await(() -> wanted && !closed);
            wanted = false;
            securing = true;
            Chequebook book = pay.book();
            Promise<Void> call = Async.procedure(Stubs.chain("reservations, stakes and the lock")::secure, job, book);
            keepHostsUntil(call);
            RuntimeException failure = call.getFailure();
            if (failure == null) {
                book.hosts().forEach((host, line) -> secured.put(host, line.reserved()));
            } else {
                refusal = FailureType.message(failure);
            }
            securing = false;
        }
    }

    /** Confirmations can take longer than an idle lease lasts. */
    private void keepHostsUntil(Promise<Void> call) {
        for (int renewed = 0; renewed < RENEWALS_UNTIL_SLOW; renewed++) {
            if (Workflow.await(LEASE_RENEWAL, () -> call.isCompleted() || closed)) {
                return;
            }
            held.renewLeases();
        }
        journal.note(new Event.ChainIsSlow());
    }

    private void keepLocked() {
        while (!closed) {
            Workflow.sleep(LOCK_RENEWAL);
            wanted = true;
        }
    }
}
