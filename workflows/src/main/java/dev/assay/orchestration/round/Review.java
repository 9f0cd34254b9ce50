package dev.assay.orchestration.round;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.owner.Stale;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.verification.Ending;
import dev.assay.workflow.work.Assignment;
import io.temporal.failure.ActivityFailure;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks back at finished rounds once there is reason to doubt them, and goes back to the first that is false. */
final class Review {
    // A job that diverges by itself waits for the referee to replay these, so they cannot be all of its rounds.
    private static final int ROUNDS_BEFORE_A_FAULT = 3;

    private final Terms terms;
    private final Journal journal;
    private final ShardSource source;

    private final Referee referee;
    private final Optional<Disputes> disputes;
    private final Convictions convictions;
    private final Set<Cleared> cleared = new HashSet<>();
    /** The shards whose latest replay could not even start from their kept state. */
    private final Set<Integer> unloadable = new HashSet<>();

    /** What a replay has shown: all that the ending of a shard-round depends on within one job, and that ending. */
    private record Cleared(
            int round, int shard, Sha256 start, @Nullable Sealed kept, Ending end) {}

    Review(
            Terms terms,
            Journal journal,
            ShardSource source,
            Referee referee,
            Optional<Disputes> disputes,
            Convictions convictions) {
        this.disputes = disputes;
        this.terms = terms;
        this.journal = journal;
        this.source = source;
        this.referee = referee;
        this.convictions = convictions;
    }

    /** Replays in full whatever a convicted host trained, and whatever it vouched for as a verifier. */
    Progress afterConvictionOf(HostName convict, Progress progress) {
        Predicate<RoundRecord.Work> touched =
                work -> work.trainer().equals(convict) || work.verifiers().contains(convict);
        return progress.lineage()
                .first(journal.reviewedRounds(), round -> {
                    // Work that cannot be replayed is trained again: that costs time, and never a bit.
                    boolean holds = round.work().stream().filter(touched).allMatch(work -> stands(round, work));
                    journal.reviewedThrough(round.round());
                    return !holds;
                })
                .map(round -> rollBack(progress, round, Event.RolledBack.Cause.CONVICTION, convict))
                .orElse(progress);
    }

    /** A false update that slipped through can make one of the next rounds diverge, and that must not fail the job. */
    Optional<Progress> afterFault(Progress progress) {
        return progress.lineage()
                .first(
                        progress.round()
                                - ROUNDS_BEFORE_A_FAULT
                                - terms.job().sync().maxStaleness(),
                        round -> !round.work().stream()
                                .allMatch(work -> isTrue(round, work).orElse(true)))
                .map(round -> rollBack(
                        progress, origin(progress.lineage(), round), Event.RolledBack.Cause.NEXT_ROUND_FAILED, null));
    }

    /** A kept state that no engine takes may have been passed on for any number of rounds, by a host that knows how. */
    private RoundRecord origin(Lineage lineage, RoundRecord found) {
        RoundRecord origin = found;
        for (int number = found.round() - 1; number > 0 && !unloadable.isEmpty(); number--) {
            RoundRecord earlier = lineage.record(number);
            for (RoundRecord.Work work : earlier.work()) {
                if (unloadable.remove(work.shard()) && !isTrue(earlier, work).orElse(true)) {
                    origin = earlier;
                }
            }
        }
        return origin;
    }

    /** Training is deterministic, so the weights of a round can be made again when the store has lost them. */
    Progress afterLostWeights(Progress progress, int round) {
        return round == 0
                ? Progress.start(source.firstWeights())
                : rollBack(progress, progress.lineage().record(round), Event.RolledBack.Cause.WEIGHTS_LOST, null);
    }

    private Progress rollBack(
            Progress progress, RoundRecord round, Event.RolledBack.Cause cause, @Nullable HostName convict) {
        journal.rolledBack(new Event.RolledBack(round.round(), cause, convict));
        return progress.before(round);
    }

    /** Where disputes are narrowed a drawn host replays the work, and the referee only if there is none. */
    private boolean stands(RoundRecord round, RoundRecord.Work work) {
        Stale begun = Objects.requireNonNullElse(work.stale(), new Stale(0, round.start()));
        Assignment whole = terms.whole(round.round() - begun.rounds(), work.shard(), begun.start());
        try {
            return disputes.flatMap(narrowed -> narrowed.confirm(whole, begun.start(), work))
                    .or(() -> isTrue(round, work))
                    .orElse(false);
        } catch (ActivityFailure e) {
            if (!FailureType.WEIGHTS_LOST.matches(e)) {
                throw e;
            }
            return false;
        }
    }

    /** Whether the referee reaches the same ending; empty if it cannot replay the work. */
    private Optional<Boolean> isTrue(RoundRecord round, RoundRecord.Work work) {
        Stale begun = Objects.requireNonNullElse(work.stale(), new Stale(0, round.start()));
        var claim = new Cleared(
                round.round() - begun.rounds(),
                work.shard(),
                begun.start().sha256(),
                begun.start().kept(),
                work.ending());
        if (cleared.contains(claim)) {
            return Optional.of(true);
        }
        try {
            Optional<Boolean> holds = referee.confirms(
                    terms.whole(claim.round, claim.shard, begun.start()), claim.end, work.trainer(), round.round());
            if (holds.orElse(false)) {
                cleared.add(claim);
            } else if (holds.isPresent() && Objects.equals(work.inFull(), true)) {
                convictions.convictVouchers(work.verifiers(), claim.round, claim.shard);
            }
            return holds;
        } catch (Referee.UnloadableState e) {
            unloadable.add(claim.shard);
            return Optional.of(false);
        } catch (ActivityFailure e) {
            if (!FailureType.WEIGHTS_LOST.matches(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
