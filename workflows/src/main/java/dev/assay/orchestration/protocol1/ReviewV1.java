package dev.assay.orchestration.protocol1;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.owner.Stale;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Replay;
import io.temporal.failure.ActivityFailure;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Looks back at finished rounds once there is reason to doubt them, and goes back to the first that is false. */
final class ReviewV1 {
    private final Terms terms;
    private final JournalV1 journal;
    private final HostPoolV1 pool;
    private final RefereeV1 referee;
    private final Set<RoundRecord.Work> cleared = new HashSet<>();

    ReviewV1(PartsV1 parts) {
        this.terms = parts.terms();
        this.journal = parts.journal();
        this.pool = parts.pool();
        this.referee = parts.referee();
    }

    /** Replays in full whatever a convicted host trained, and whatever it vouched for as a verifier. */
    ProgressV1 afterConvictionOf(HostName convict, ProgressV1 progress) {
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
                .map(round ->
                        rollBack(progress, round, "it rests on the word of " + convict + " and was not borne out"))
                .orElse(progress);
    }

    /** A false update that slipped through can make the next round diverge, and that must not fail the job. */
    Optional<ProgressV1> afterFault(ProgressV1 progress) {
        return progress.lineage()
                .last()
                .filter(round -> !round.work().stream()
                        .allMatch(work -> isTrue(round, work).orElse(true)))
                .map(round -> rollBack(progress, round, "it was not borne out, and the next round failed"));
    }

    /** Training is deterministic, so the weights of a round can be made again when the store has lost them. */
    ProgressV1 afterLostWeights(ProgressV1 progress, int round) {
        if (round == 0 && terms.job().isResident()) {
            throw FailureType.JOB_FAULT.failure("the store has lost the first weights. Run the job again.");
        }
        return round == 0
                ? ProgressV1.start(
                        Stubs.owner("first weights").prepare(terms.job()).initial())
                : rollBack(progress, progress.lineage().record(round), "the store has lost the weights that it made");
    }

    private ProgressV1 rollBack(ProgressV1 progress, RoundRecord round, String why) {
        journal.rolledBack(round.round(), why);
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
            String reason = "committed to false end weights, as the referee's full replay shows";
            pool.convict(terms.key(), new Conviction(work.trainer(), round.round(), work.shard(), reason));
            return Optional.of(false);
        }
        cleared.add(work);
        return Optional.of(true);
    }
}
