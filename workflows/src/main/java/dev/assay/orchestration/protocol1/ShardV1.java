package dev.assay.orchestration.protocol1;

import static java.util.Objects.requireNonNull;

import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Stale;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One shard in one round, on its way to an accepted result. */
abstract sealed class ShardV1 permits ReplayedShardV1, SiteShardV1 {
    final PartsV1 parts;
    final Assignment assignment;
    final Weights start;
    /** Hosts whose word on this shard-round could not be settled, for want of a referee. */
    final Set<HostName> barred = new HashSet<>();
    /** The pay for the result that is being judged, or that stands. */
    List<Payroll.Wage> wages = List.of();

    private VerdictV1.@Nullable Accepted accepted;
    private JobStatus.Shard status;

    ShardV1(PartsV1 parts, int round, int shard, Weights start) {
        this.parts = parts;
        this.assignment = parts.terms().whole(round, shard, start);
        this.start = start;
        this.status = new JobStatus.Shard(shard, JobStatus.Stage.WAITING, null);
    }

    /** Returns with an accepted result, or with a reason for being {@link #leftOut}. */
    abstract void train();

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

    VerdictV1.Accepted accepted() {
        return requireNonNull(accepted);
    }

    HostName trainer() {
        return accepted().submission().trainer().name();
    }

    /** Missing if it started from that round's own weights. */
    @Nullable
    Stale staleIn(int round) {
        return round == work().round() ? null : new Stale(round - work().round(), start);
    }

    /** Replays all of the accepted result, unless that was done. It may then no longer be accepted. */
    void replayInFull(String why) {
        VerdictV1.Accepted known = accepted();
        if (!known.coverage().equals(Coverage.FULL)) {
            enter(JobStatus.Stage.VERIFYING, trainer());
            settle(parts.verification().inFull(known.submission(), known.draw(), why, barred));
        }
    }

    /** Takes a verdict as this shard's state. Anything but an acceptance leaves the shard to be trained again. */
    void settle(VerdictV1 verdict) {
        accepted = verdict instanceof VerdictV1.Accepted result ? result : null;
        wages.forEach(wage -> wage.settle(isAccepted()));
        if (isAccepted()) {
            parts.pool().succeeded(trainer());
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
}
