package dev.assay.orchestration.round;

import static java.util.Objects.requireNonNull;

import dev.assay.orchestration.pool.HostConduct;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Stale;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import io.temporal.workflow.Workflow;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One shard in one round, on its way to an accepted result. */
abstract class Shard {
    final Assignment assignment;
    final Weights start;
    /** Hosts whose word on this shard-round could not be settled, for want of a referee. */
    final Set<HostName> barred = new HashSet<>();
    /** The pay for the result that is being judged, or that stands. */
    List<Payroll.Wage> wages = List.of();

    /** The results that have been replayed in full for standing out. Once is enough. */
    final Set<CheckedResult> screened = new HashSet<>();

    private final HostConduct conduct;
    private Verdict.@Nullable Accepted accepted;
    private @Nullable CheckedResult candidate;
    private JobStatus.Shard status;

    /** Whether the round before is still being verified. */
    boolean isAhead;

    /** Whether its start weights have fallen, so that its result is verified only for the pay. */
    boolean isUndone;

    Shard(Assignment assignment, Weights start, HostConduct conduct) {
        this.assignment = assignment;
        this.start = start;
        this.conduct = conduct;
        this.status = new JobStatus.Shard(assignment.work().shard(), JobStatus.Stage.WAITING, null);
    }

    /** Returns with an accepted result, or with a reason for being {@link #leftOut}. */
    abstract void train();

    /** Whether the accepted result stands on the word of hosts, which the referee could yet put to the test. */
    abstract boolean restsOnHosts();

    /** Why this round has to do without the shard. */
    Optional<String> leftOut() {
        return Optional.empty();
    }

    /** Whether it was left out for a host that has come back since. */
    boolean isBack() {
        return false;
    }

    /** Whether a result may still come soon, so that a round with a quorum gives it a moment more. */
    boolean isPromising() {
        return true;
    }

    ShardRound work() {
        return assignment.work();
    }

    JobStatus.Shard status() {
        return status;
    }

    boolean isAccepted() {
        return accepted != null;
    }

    Verdict.Accepted accepted() {
        return requireNonNull(accepted);
    }

    HostName trainer() {
        return submission().trainer().name();
    }

    Submission submission() {
        return accepted().result().submission();
    }

    /** Missing if it started from that round's own weights. */
    @Nullable
    Stale staleIn(int round) {
        return round == work().round() ? null : new Stale(round - work().round(), start);
    }

    /** Puts a result forward to be verified. That waits until its start weights stand. */
    void propose(CheckedResult result) {
        candidate = result;
        Workflow.await(() -> !isAhead);
    }

    /** The result that is being verified, or that stands. */
    @Nullable
    CheckedResult candidate() {
        return candidate;
    }

    /** Takes a verdict as this shard's state. Anything but an acceptance leaves the shard to be trained again. */
    void settle(Verdict verdict) {
        accepted = verdict instanceof Verdict.Accepted result ? result : null;
        candidate = accepted == null ? null : accepted.result();
        wages.forEach(wage -> wage.settle(isAccepted()));
        if (isAccepted()) {
            conduct.succeeded(trainer());
            enter(JobStatus.Stage.DONE, trainer());
        } else {
            enter(JobStatus.Stage.WAITING, null);
        }
    }

    /** Frees the pay that was set aside for a result that was never accepted. */
    void abandon() {
        if (!isAccepted()) {
            wages.forEach(wage -> wage.settle(false));
        }
    }

    void enter(JobStatus.Stage stage, @Nullable HostName host) {
        status = new JobStatus.Shard(status.shard(), stage, host);
    }

    void enterUnlessAccepted(JobStatus.Stage stage) {
        if (!isAccepted()) {
            enter(stage, null);
        }
    }
}
