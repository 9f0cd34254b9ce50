package dev.assay.orchestration.round;

import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.verification.Judge;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** What the verifiers of one result came back with. */
final class Replays {
    final CheckedResult result;
    final Assignment assignment;
    final SortedMap<HostName, Replay> byVerifier = new TreeMap<>();
    /** The verifiers who say that the assignment cannot be run at all. */
    final Map<HeldHost, Reply.Lost<?>> faultClaims = new LinkedHashMap<>();

    final List<Payroll.Wage> wages = new ArrayList<>();
    private final int wanted;

    Replays(CheckedResult result, Assignment assignment, int wanted) {
        this.result = result;
        this.assignment = assignment;
        this.wanted = wanted;
    }

    /** Whether none of them contradicts the trainer. */
    boolean agree() {
        return byVerifier.values().stream()
                .allMatch(replay -> Judge.agree(result.submission().commitment(), replay));
    }

    /** Whether they agree and are as many as the job wants, so that no referee is needed. */
    boolean bearItOut() {
        return byVerifier.size() == wanted && agree();
    }

    /** Takes the verifiers' word, and pays them. */
    Verdict accept() {
        pay(true);
        return byVerifier.isEmpty()
                ? new Verdict.Unverified(result)
                : new Verdict.Verified(
                        result,
                        assignment.coversAll() ? Coverage.FULL : Coverage.SAMPLED,
                        List.copyOf(byVerifier.keySet()));
    }

    Verdict dispute(Set<HostName> verifiers) {
        return new Verdict.Disputed(result.submission(), verifiers);
    }

    void pay(boolean deserved) {
        wages.forEach(wage -> wage.settle(deserved));
    }
}
