package dev.assay.workflow.job;

import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.status.Finish;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.status.RoundStatus;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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
        return rule != null && roundsWithoutGain(training.monitored(), rounds, rule.minChange()) >= rule.patience()
                ? Optional.of(Finish.EARLY_STOPPING)
                : Optional.empty();
    }

    /** Whether the best round is kept, and not the last. One that reached the target is what was asked for. */
    public static boolean keepsBest(JobSpec.Training training, List<RoundStatus> rounds) {
        return training.keepBest() && !reachedTarget(training, rounds);
    }

    /** Where nothing is known of the starting weights. */
    public static int keptRound(JobSpec.Training training, List<RoundStatus> rounds) {
        return keptRound(training, rounds, null);
    }

    /** The last round or the first of the best, with 0 for the starting weights if every round did worse. */
    public static int keptRound(JobSpec.Training training, List<RoundStatus> rounds, @Nullable ModelScore start) {
        return keptRound(training, rounds, start, false);
    }

    /** In a job that continues another, the start is an earlier round, and so wins a tie. */
    public static int keptRound(
            JobSpec.Training training, List<RoundStatus> rounds, @Nullable ModelScore start, boolean continues) {
        if (!keepsBest(training, rounds)) {
            return rounds.size();
        }
        Monitor monitor = training.monitored();
        double toBeat = monitor.rank(start == null ? null : start.figure(monitor));
        return best(monitor, rounds)
                .filter(round -> (continues && start != null)
                        ? monitor.rank(round.figure(monitor)) < toBeat
                        : monitor.rank(round.figure(monitor)) <= toBeat)
                .map(RoundStatus::round)
                .orElse(0);
    }

    /** The first round that no other beats. */
    public static Optional<RoundStatus> best(Monitor monitor, List<RoundStatus> rounds) {
        return rounds.stream()
                .reduce((best, next) ->
                        monitor.rank(next.figure(monitor)) < monitor.rank(best.figure(monitor)) ? next : best);
    }

    private static boolean reachedTarget(JobSpec.Training training, List<RoundStatus> rounds) {
        Double target = training.targetAccuracy();
        Double accuracy =
                rounds.isEmpty() ? null : rounds.get(rounds.size() - 1).accuracy();
        return target != null && accuracy != null && accuracy >= target;
    }

    /** A gain is measured from the last one, so that several small ones add up to one. */
    private static int roundsWithoutGain(Monitor monitor, List<RoundStatus> rounds, double minChange) {
        double mark = Double.POSITIVE_INFINITY;
        int since = 0;
        for (RoundStatus round : rounds) {
            double rank = monitor.rank(round.figure(monitor));
            if (rank < mark - minChange) {
                mark = rank;
                since = 0;
            } else {
                since++;
            }
        }
        return since;
    }
}
