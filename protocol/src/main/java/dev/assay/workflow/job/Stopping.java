package dev.assay.workflow.job;

import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Finish;
import dev.assay.workflow.status.RoundStatus;
import java.util.List;
import java.util.Optional;

/**
 * When a job has trained enough, and which round's model it keeps. Both follow from the finished rounds alone, so there
 * is no state to carry into the next run or to undo in a rollback.
 */
public final class Stopping {
    private Stopping() {}

    /** Why no further round is needed, if none is. */
    public static Optional<Finish> finish(JobSpec.Training training, List<RoundStatus> rounds) {
        if (reachedTarget(training, rounds)) {
            return Optional.of(Finish.TARGET_ACCURACY);
        }
        if (rounds.size() >= training.rounds()) {
            return Optional.of(Finish.ROUNDS);
        }
        JobSpec.EarlyStopping rule = training.earlyStopping();
        return rule != null && roundsWithoutGain(rounds, rule.minChange()) >= rule.patience()
                ? Optional.of(Finish.EARLY_STOPPING)
                : Optional.empty();
    }

    /** The last round, or the first with the lowest loss. A round that reached the target is what was asked for. */
    public static int keptRound(JobSpec.Training training, List<RoundStatus> rounds) {
        if (!training.keepBest() || reachedTarget(training, rounds)) {
            return rounds.size();
        }
        return rounds.stream()
                .reduce((best, next) -> next.loss() < best.loss() ? next : best)
                .map(RoundStatus::round)
                .orElse(0);
    }

    private static boolean reachedTarget(JobSpec.Training training, List<RoundStatus> rounds) {
        Double target = training.targetAccuracy();
        Double accuracy =
                rounds.isEmpty() ? null : rounds.get(rounds.size() - 1).accuracy();
        return target != null && accuracy != null && accuracy >= target;
    }

    /** A gain is measured from the last one, so that several small falls of the loss add up to one. */
    private static int roundsWithoutGain(List<RoundStatus> rounds, double minChange) {
        double mark = Double.POSITIVE_INFINITY;
        int since = 0;
        for (RoundStatus round : rounds) {
            if (round.loss() < mark - minChange) {
                mark = round.loss();
                since = 0;
            } else {
                since++;
            }
        }
        return since;
    }
}
