package dev.assay.orchestration.round;

import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Ruling;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.verification.Judge;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the verifiers of one result came back with. */
final class Replays {
    final CheckedResult result;
    final Sample sample;
    final Assignment assignment;
    final SortedMap<HostName, Replay> byVerifier = new TreeMap<>();
    /** The verifiers who say that the assignment cannot be run at all. */
    final Map<HeldHost, Reply.Lost<?>> faultClaims = new LinkedHashMap<>();

    final Map<HeldHost, Payroll.Wage> wages = new LinkedHashMap<>();
    /** Whether some seat is empty because its verifier failed. */
    boolean wasGivenUp;

    /** The referee's, if it has overtaken a verifier. */
    @Nullable
    Ruling ruling;

    private final int wanted;

    Replays(CheckedResult result, Sample sample, int wanted) {
        this.result = result;
        this.sample = sample;
        this.assignment = sample.assignment();
        this.wanted = wanted;
    }

    /** Whether none of them contradicts the trainer. */
    boolean agree() {
        return byVerifier.values().stream()
                .allMatch(replay ->
                        Judge.agree(result.submission().commitment(), replay) && sample.wasSketchedTruly(replay));
    }

    /** Whether they agree and are as many as the job wants, so that no referee is needed. */
    boolean bearItOut() {
        return ruling == null && byVerifier.size() >= wanted && agree();
    }

    /** Whether no verifier is missing, and each found the trainer's sketches. */
    boolean areComplete() {
        return byVerifier.size() >= wanted && byVerifier.values().stream().allMatch(sample::wasSketchedTruly);
    }

    /** Takes the verifiers' word, and pays them. */
    Verdict accept() {
        pay(true);
        return byVerifier.isEmpty()
                ? new Verdict.Unverified(result)
                : new Verdict.Verified(
                        result,
                        assignment.coversAll() ? Coverage.FULL : Coverage.SAMPLED,
                        sample.hiddenMovement(),
                        List.copyOf(byVerifier.keySet()));
    }

    Set<HostName> claimants() {
        return faultClaims.keySet().stream().map(HeldHost::name).collect(Collectors.toSet());
    }

    Verdict dispute(Set<HostName> verifiers) {
        return new Verdict.Disputed(result.submission(), verifiers);
    }

    void pay(boolean deserved) {
        payIf(verifier -> deserved);
    }

    void payIf(Predicate<HostName> deserved) {
        wages.forEach((verifier, wage) -> wage.settle(deserved.test(verifier.name())));
    }
}
