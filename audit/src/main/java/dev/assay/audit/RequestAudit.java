package dev.assay.audit;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.JobKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the bundle of a request for predictions from its first event to its result. */
public final class RequestAudit {
    private RequestAudit() {}

    /** As {@link Audit#check} does for a job. */
    public static RequestAuditResult check(Bundle bundle, @Nullable Sha256 pinnedOwner) {
        return Audit.ofOwner(bundle, pinnedOwner, () -> account(bundle, pinnedOwner != null));
    }

    private static RequestAuditResult account(Bundle bundle, boolean pinned) {
        RequestStatus stated = bundle.requestStatus();
        RunHistory run = wholeRun(bundle);
        JobKey key = new JobKey(stated.id(), run.start().getOriginalExecutionRunId());

        RequestEvidence evidence = new RequestEvidence(bundle, run);
        evidence.checkKeys();
        List<RequestEvidence.Answer> answers = evidence.checkResults();
        evidence.checkConvictions(stated, answers);
        evidence.checkOutput(stated);
        Settlements.check(bundle.owner(), key, List.of(run), stated.ledger());

        ChainCheck chain = new ChequeEvidence(List.of(run)).check(key, stated.ledger());
        RequestStatus replayed =
                new Reenactment(run, null).checkRequest(key.id()).closed();
        Trees.requireSame("result.json", "the result", bundle.result(), Trees.facts(replayed));

        // Words are no evidence, so the auditor gets those of the replay and not those of the bundle.
        return new RequestAuditResult(
                true,
                bundle.owner().fingerprint(),
                pinned,
                false,
                List.copyOf(bundle.hosts().keySet()),
                new RequestAuditResult.Checked(run.history().getEventsCount(), answers.size()),
                replayed,
                chain);
    }

    private static RunHistory wholeRun(Bundle bundle) {
        if (bundle.histories().size() != 1) {
            throw new AuditException(
                    "histories",
                    "a request has one run, and not " + bundle.histories().size());
        }
        RunHistory run = RunHistory.all(bundle.histories()).get(0);
        run.requireNoGap();
        if (!run.endsTheWorkflow()) {
            throw new AuditException(run.file(), "the request does not end in it, so its last events are missing");
        }
        return run;
    }
}
