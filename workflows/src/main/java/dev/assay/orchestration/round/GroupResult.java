package dev.assay.orchestration.round;

import dev.assay.crypto.Signature;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.verification.Commitment;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * An accepted result on its way from a group to its job.
 *
 * @param proved whether the referee replayed all of it
 */
public record GroupResult(
        HostName trainer,
        Commitment commitment,
        long startedEpochMillis,
        Signature seed,
        double updateNorm,
        boolean proved,
        Coverage coverage,
        @Nullable Double hiddenMovement,
        List<HostName> verifiers) {
    static GroupResult of(Verdict.Accepted verdict) {
        CheckedResult result = verdict.result();
        Submission submission = result.submission();
        return new GroupResult(
                submission.trainer().name(),
                submission.commitment(),
                submission.startedEpochMillis(),
                result.seed(),
                result.updateNorm(),
                verdict instanceof Verdict.Proved,
                verdict.coverage(),
                verdict.hiddenMovement().isPresent() ? verdict.hiddenMovement().getAsDouble() : null,
                verdict.verifiers());
    }

    Verdict.Accepted verdict(HeldHost host, Shard shard, Payroll.Wage wage) {
        var result = new CheckedResult(
                new Submission(host, shard.assignment, shard.start, commitment, wage, startedEpochMillis),
                seed,
                updateNorm);
        if (proved) {
            return new Verdict.Proved(result);
        }
        return coverage.equals(Coverage.UNVERIFIED)
                ? new Verdict.Unverified(result)
                : new Verdict.Verified(
                        result,
                        coverage,
                        hiddenMovement == null ? OptionalDouble.empty() : OptionalDouble.of(hiddenMovement),
                        verifiers);
    }
}
