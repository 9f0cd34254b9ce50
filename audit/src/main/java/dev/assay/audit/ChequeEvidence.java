package dev.assay.audit;

import com.google.common.collect.Maps;
import dev.assay.crypto.PublicIdentity;
import dev.assay.evm.ChainSignatures;
import dev.assay.evm.Deployment;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.Cheque;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.chain.Payee;
import dev.assay.workflow.chain.SignedChequebook;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.status.Payments;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the cheques in a job's or a request's histories, without the workflow code and without a chain. */
final class ChequeEvidence {
    private final List<RunHistory> runs;

    ChequeEvidence(List<RunHistory> runs) {
        this.runs = runs;
    }

    /** The cheque that a host held when the job banned it. No conviction takes that back. */
    long chequeBeforeBan(HostName host) {
        long total = 0;
        for (ActivityCall call :
                runs.stream().flatMap(run -> run.calls().stream()).toList()) {
            if (call.bans(host)) {
                break;
            }
            if (call.type().equals("SignCheques")) {
                total = call.argument(1, Chequebook.class).cheques().getOrDefault(host, 0L);
            }
        }
        return total;
    }

    /** Each cheque is good, goes to an address that its host signed for, and is within what that host is paid for its work. */
    @Nullable
    ChainCheck check(JobKey key, Payments stated) {
        Chequebook last = stated.chain();
        if (last == null) {
            return null;
        }
        ChainJob job = last.job();
        if (!job.key().equals(ChainJob.keyOf(key))
                || !job.escrow().equals(Deployment.escrow(job.token()).address())) {
            throw new AuditException(
                    Settlements.PLACE, "the escrow is not this job's in Assay's contract for that token");
        }
        requireOwnAddresses(last);
        Set<Cheque> checked = new HashSet<>();
        for (ActivityCall call : RunHistory.calls(runs, "SignCheques").toList()) {
            Chequebook book = call.argument(1, Chequebook.class);
            Map<HostName, Cheque> signed = call.answer(SignedChequebook.class)
                    .map(SignedChequebook::cheques)
                    .orElse(null);
            if (signed == null) {
                continue;
            }
            Trees.requireSame(
                    call.place(),
                    "the cheques' totals",
                    Trees.of(Maps.transformValues(signed, Cheque::total)),
                    Trees.of(book.cheques()));
            signed.forEach((host, cheque) -> {
                Chequebook.Line line = last.hosts().get(host);
                if (line == null || cheque.total() > stated.paid().getOrDefault(host, 0L)) {
                    throw new AuditException(call.place(), host + " has a cheque for more than its work is paid");
                }
                if (!ChainSignatures.isGood(cheque, job, line.address())) {
                    throw new AuditException(
                            call.place(), "the owner's signature on the cheque for " + host + " is not valid");
                }
                checked.add(cheque);
            });
        }
        return new ChainCheck(checked.size(), null);
    }

    private void requireOwnAddresses(Chequebook book) {
        Map<HostName, PublicIdentity> admitted = Evidence.admittedHosts(runs);
        book.hosts().forEach((host, line) -> {
            PublicIdentity keys = admitted.get(host);
            if (keys == null
                    || RunHistory.calls(runs, "VetPayee")
                            .map(call -> call.argument(2, Payee.class))
                            .filter(payee -> payee.address().equals(line.address()))
                            .noneMatch(
                                    payee -> ChainSignatures.isGood(payee, book.job(), new HostIdentity(host, keys)))) {
                throw new AuditException(Settlements.PLACE, host + " has not signed for the address " + line.address());
            }
        });
    }
}
