package dev.assay.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.Sha256;
import dev.assay.orchestration.Replayer;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.history.v1.History;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks a bundle from its first event to its result. */
public final class Audit {
    private Audit() {}

    /**
     * Returns the account of a job whose evidence holds, or throws {@link AuditException} at the first flaw.
     *
     * @param pinnedOwner the fingerprint of the owner that the auditor expects, if the auditor knows it
     */
    public static AuditResult check(Bundle bundle, @Nullable Sha256 pinnedOwner) {
        return ofOwner(bundle, pinnedOwner, () -> account(bundle, pinnedOwner != null));
    }

    /** Runs the checks on a bundle of the expected owner. Whatever breaks them is a flaw of the bundle. */
    static <T> T ofOwner(Bundle bundle, @Nullable Sha256 pinnedOwner, Supplier<T> checks) {
        Sha256 owner = bundle.owner().fingerprint();
        if (pinnedOwner != null && !pinnedOwner.equals(owner)) {
            throw new AuditException("keys.json", "the bundle is signed by " + owner + ", and not by the pinned owner");
        }
        try {
            return checks.get();
        } catch (AuditException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new AuditException("the bundle", "one of the owner's records lacks a part (" + e + ")");
        }
    }

    private static AuditResult account(Bundle bundle, boolean pinned) {
        JobStatus stated = bundle.status();
        List<RunHistory> runs = RunHistory.all(bundle.histories());
        Evidence evidence = new Evidence(bundle, runs);
        evidence.checkLinks(stated);
        checkChain(runs, stated);
        evidence.checkKeys();
        evidence.checkGivenWeights();
        int commitments = evidence.checkCommitmentsAndDraws();
        int rulings = evidence.checkRulings();

        new Payouts(bundle, runs, evidence).check(stated);
        ChainCheck chain = new ChequeEvidence(runs).check(stated.key(), stated.ledger());
        JobStatus replayed = stated;
        Reenactment last = null;
        for (RunHistory run : runs) {
            boolean endedUnbegun = !run.equals(runs.get(0))
                    && run.close().hasWorkflowExecutionTerminatedEventAttributes()
                    && !Replayer.ran(run.history());
            if (!endedUnbegun) {
                last = new Reenactment(run, last);
                replayed = last.checkJob(stated.id());
            }
        }
        Trees.requireSame("result.json", "the result", Trees.ofStatus(bundle.result()), Trees.facts(replayed.closed()));
        var checked = new AuditResult.Checked(
                runs.size(),
                bundle.histories().stream().mapToInt(History::getEventsCount).sum(),
                commitments,
                evidence.countSignedReplays(),
                rulings);
        // Words are no evidence, so the auditor gets those of the replay and not those of the bundle.
        return new AuditResult(
                true,
                bundle.owner().fingerprint(),
                pinned,
                false,
                List.copyOf(bundle.hosts().keySet()),
                checked,
                replayed.closed(),
                repetition(bundle, replayed.closed()),
                chain);
    }

    private static @Nullable VerifyResult repetition(Bundle first, JobStatus result) {
        Bundle second = first.repetition();
        if (second == null) {
            return null;
        }
        JobStatus repeated;
        try {
            repeated = ofOwner(second, first.owner().fingerprint(), () -> account(second, true))
                    .result();
        } catch (AuditException e) {
            throw new AuditException(BundleFile.REPETITION, String.valueOf(e.getMessage()));
        }
        new Repetition(first).check(second);
        return VerifyResult.of(result, repeated);
    }

    /** The runs are the job's, all of them, in order and without a gap. */
    private static void checkChain(List<RunHistory> runs, JobStatus result) {
        if (runs.isEmpty()) {
            throw new AuditException(BundleFile.historyName(1), "it is missing from the bundle");
        }
        String expectedRun = result.run();
        Payloads handedOver = null;
        for (RunHistory run : runs) {
            if (!run.start().getOriginalExecutionRunId().equals(expectedRun)
                    || !run.start().getFirstExecutionRunId().equals(result.run())) {
                throw new AuditException(
                        run.file(), "it is not the job's next run, so a run is missing or out of order");
            }
            JsonNode input = Trees.ofPayloads(run.start().getInput());
            if (handedOver != null) {
                Trees.requireSame(
                        run.file() + ", event 1", "the state from the last run", input, Trees.ofPayloads(handedOver));
            } else if (input.hasNonNull(1)) {
                throw new AuditException(run.file(), "the job starts from rounds that no history shows");
            }
            run.requireNoGap();
            var continued = run.close().getWorkflowExecutionContinuedAsNewEventAttributes();
            expectedRun = continued.getNewExecutionRunId();
            handedOver = continued.getInput();
        }
        RunHistory last = runs.get(runs.size() - 1);
        if (!last.endsTheWorkflow()) {
            throw new AuditException(last.file(), "the job does not end in it, so its last events or runs are missing");
        }
    }
}
