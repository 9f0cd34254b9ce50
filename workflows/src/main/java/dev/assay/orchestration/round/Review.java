package dev.assay.orchestration.round;

import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.owner.Stale;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Replay;
import io.temporal.failure.ActivityFailure;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks back at finished rounds once there is reason to doubt them, and goes back to the first that is false. */
final class Review {
    private final Terms terms;
    private final Journal journal;
    private final ShardSource source;
    private final Convictions convictions;
    private final Referee referee;
    private final Set<RoundRecord.Work> cleared = new HashSet<>();

    Review(Terms terms, Journal journal, ShardSource source, Referee referee, Convictions convictions) {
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
                    boolean holds = round.work().stream()
                            .filter(touched)
                            .allMatch(work -> isTrue(round, work).orElse(false));
                    journal.reviewedThrough(round.round());
                    return !holds;
                })
                .map(round -> rollBack(progress, round, Event.RolledBack.Cause.CONVICTION, convict))
                .orElse(progress);
    }

    /** A false update that slipped through can make the next round diverge, and that must not fail the job. */
    Optional<Progress> afterFault(Progress progress) {
        return progress.lineage()
                .last()
                .filter(round -> !round.work().stream()
                        .allMatch(work -> isTrue(round, work).orElse(true)))
                .map(round -> rollBack(progress, round, Event.RolledBack.Cause.NEXT_ROUND_FAILED, null));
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

    /** Whether the referee reaches the same end weights; empty if it cannot replay the work. */
    private Optional<Boolean> isTrue(RoundRecord round, RoundRecord.Work work) {
        if (cleared.contains(work)) {
            return Optional.of(true);
        }
        Stale begun = Objects.requireNonNullElse(work.stale(), new Stale(0, round.start()));
        Replay truth;
        try {
            truth = referee.replay(terms.whole(round.round() - begun.rounds(), work.shard(), begun.start()), List.of())
                    .replay();
        } catch (ActivityFailure e) {
            if (!FailureType.WEIGHTS_LOST.matches(e)) {
                throw e;
            }
            return Optional.empty();
        }
        if (truth == null) {
            return Optional.empty();
        }
        if (!truth.boundaries().get(truth.boundaries().size() - 1).weights().equals(work.end())) {
            Offence offence = Offence.of(Offence.Kind.FALSE_END_WEIGHTS);
            convictions.convict(new Conviction(work.trainer(), round.round(), work.shard(), offence));
            return Optional.of(false);
        }
        cleared.add(work);
        return Optional.of(true);
    }
}
