package dev.assay.orchestration.round;

import com.google.common.collect.Sets;
import dev.assay.orchestration.flow.Branch;
import dev.assay.orchestration.pool.Errands;
import dev.assay.orchestration.pool.HostChooser;
import dev.assay.orchestration.pool.HostConduct;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.verification.Suspicion;
import io.temporal.workflow.Workflow;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Keeps a trainer that is slow to sketch or to open from holding its round up. */
record SlowOpenings(Journal journal, Errands errands, HostChooser chooser, HostConduct conduct) {
    /**
     * Waits for the opening. Once that is late and another host is idle, all of the result is replayed beside it, and the
     * trainer rests afterwards. Returns that replay's verdict if it came first.
     */
    Optional<Verdict> overtake(
            Branch<Sample> opening, Submission submission, Set<HostName> barred, Supplier<Verdict> wholeReplay) {
        HostName trainer = submission.trainer().name();
        Set<HostName> others = Sets.union(barred, Set.of(trainer));
        BooleanSupplier overdue =
                () -> (errands.isLate(trainer, Errands.Kind.SKETCH) || errands.isLate(trainer, Errands.Kind.OPENING))
                        && chooser.best(chooser.spares(others)).isPresent();
        long started = Workflow.currentTimeMillis();
        return opening.overtake(overdue, () -> {
            journal.note(submission.replayedInFull(Suspicion.OPENED_LATE));
            try {
                return Optional.of(wholeReplay.get()).filter(verdict -> !(verdict instanceof Verdict.Unverified));
            } finally {
                conduct.dawdled(trainer, Workflow.currentTimeMillis() - started);
            }
        });
    }
}
