package dev.assay.audit;

import static java.util.Objects.requireNonNull;

import dev.assay.audit.text.StatusText;
import dev.assay.crypto.Sha256;
import dev.assay.evm.Chain;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.JobStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What an audit that passed has shown.
 *
 * @param ownerPinned whether the auditor said which owner to expect
 * @param recomputed whether the job was trained again, so that the aggregates are no longer the owner's word
 * @param repetition what {@code assay verify} found, if the bundle has its evidence
 * @param chain missing unless the job paid in tokens
 */
public record AuditResult(
        boolean passed,
        Sha256 owner,
        boolean ownerPinned,
        boolean recomputed,
        List<HostName> hosts,
        Checked checked,
        JobStatus result,
        @Nullable VerifyResult repetition,
        @Nullable ChainCheck chain) {
    /** How much evidence there was. */
    public record Checked(int runs, int events, int commitments, int replays, int rulings) {}

    public AuditResult afterRecomputing() {
        return new AuditResult(passed, owner, ownerPinned, true, hosts, checked, result, repetition, chain);
    }

    /** Throws {@link AuditException} unless the chain's events agree too. Only for a job that paid in tokens. */
    public AuditResult afterAsking(Chain endpoint) {
        ChainCheck asked = requireNonNull(chain).against(endpoint, result.ledger());
        return new AuditResult(passed, owner, ownerPinned, recomputed, hosts, checked, result, repetition, asked);
    }

    public List<String> lines() {
        List<String> lines = new ArrayList<>(
                repetition == null ? StatusText.summary(result) : repetition.over(StatusText.summary(result)));
        lines.addAll(parties(owner, ownerPinned, hosts));
        lines.add("  histories     " + StatusText.count(checked.runs, "run") + " of " + checked.events
                + " events in all replay through the workflow code, with the same inputs and result");
        lines.add("  signatures    " + StatusText.count(checked.commitments, "commitment") + " with their draws, "
                + StatusText.count(checked.replays, "replay") + " by verifiers and " + checked.rulings
                + " by the referee");
        lines.add(
                "  hash links    " + StatusText.count(result.round(), "round") + " from the first weights to the last");
        lines.add("  payments      " + result.ledger().deposited() + " credits deposited, "
                + (result.ledger().deposited() - result.ledger().refunded()) + " paid for signed work, "
                + result.ledger().refunded() + " refunded");

        if (chain != null) {
            lines.add(chain.line());
        }
        lines.add(
                recomputed
                        ? "The audit passed, and training again gave the same bits in every round."
                        : "The audit passed. The aggregates and the referee's replays are the owner's word; --recompute tests them.");
        return lines;
    }

    static List<String> parties(Sha256 owner, boolean pinned, List<HostName> hosts) {
        return List.of(
                "  owner         " + owner + (pinned ? "" : " (not pinned: give --owner to check who this is)"),
                "  hosts         " + hosts.stream().map(HostName::value).collect(Collectors.joining(", ")));
    }
}
