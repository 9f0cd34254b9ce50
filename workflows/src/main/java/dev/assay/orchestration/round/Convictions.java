package dev.assay.orchestration.round;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.ledger.Backing;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.pool.Paces;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Offence;
import io.temporal.workflow.Workflow;
import java.util.List;

/** The one place where a training job convicts a host. */
final class Convictions {
    private final JobKey job;
    private final Journal journal;
    private final Payroll payroll;
    private final Backing backing;
    private final Paces paces;
    private final HeldHosts held;

    Convictions(JobKey job, Journal journal, Payroll payroll, Backing backing, Paces paces, HeldHosts held) {
        this.job = job;
        this.journal = journal;
        this.payroll = payroll;
        this.backing = backing;
        this.paces = paces;
        this.held = held;
    }

    /** Takes the host's held pay and its stake, drops it and bans it. A host is convicted once, whatever else it is found to have done. */
    void convict(Conviction conviction) {
        HostName host = conviction.host();
        if (journal.isConvicted(host)) {
            return;
        }
        journal.convicted(conviction);
        payroll.convict(host);
        backing.convict(host);
        paces.forget(host);
        held.drop(host, "it was convicted: " + conviction.reason());
        String place = "round " + conviction.round() + ", shard " + conviction.shard() + ", " + host;
        // A ban has to happen even if the round is cut short.
        Workflow.newDetachedCancellationScope(() -> Stubs.owner(place).ban(job, conviction))
                .run();
    }

    /** For a result that has turned out false, convicts the hosts that had repeated all of it and signed the same. */
    void convictVouchers(List<HostName> verifiers, int round, int shard) {
        verifiers.forEach(host -> convict(new Conviction(host, round, shard, Offence.of(Offence.Kind.FALSE_VOUCHING))));
    }

    /** Convicts a trainer, and returns what ends its attempt. */
    Rejection convictTrainer(Submission submission, Offence offence) {
        convict(new Conviction(
                submission.trainer().name(),
                submission.work().round(),
                submission.work().shard(),
                offence));
        return new Rejection(new Verdict.Rejected());
    }
}
