package dev.assay.orchestration.round;

import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.Coverage;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;

/** What came of one attempt at a shard-round. */
sealed interface Verdict {
    /** The result goes into the aggregate. */
    sealed interface Accepted extends Verdict {
        CheckedResult result();

        default Coverage coverage() {
            return Coverage.FULL;
        }

        /** The most that false segments could have injected with even odds of passing; empty if nothing bounds it. */
        default OptionalDouble hiddenMovement() {
            return OptionalDouble.of(0);
        }

        /** The hosts whose replays bore it out. */
        default List<HostName> verifiers() {
            return List.of();
        }
    }

    /** Replays bore out a sample of it, or all: those of these verifiers, or with none the referee's. */
    record Verified(CheckedResult result, Coverage coverage, OptionalDouble hiddenMovement, List<HostName> verifiers)
            implements Accepted {}

    /** A drawn host trained it again for {@code assay verify}, and reached the end weights that its first trainer signed. */
    record Repeated(CheckedResult result, HostName firstTrainer) implements Accepted {
        @Override
        public List<HostName> verifiers() {
            return List.of(firstTrainer);
        }
    }

    /** The referee replayed all of it, so it rests on no host's word. */
    record Proved(CheckedResult result) implements Accepted {}

    /** Nothing of it was replayed: nothing was drawn, or nobody could. */
    record Unverified(CheckedResult result) implements Accepted {
        @Override
        public Coverage coverage() {
            return Coverage.UNVERIFIED;
        }

        @Override
        public OptionalDouble hiddenMovement() {
            return OptionalDouble.empty();
        }
    }

    /** The trainer lost the task or was convicted, and has been dropped. */
    record Rejected() implements Verdict {}

    /** These hosts disagree and no referee can say who is right, so others have to do the work. */
    record Disputed(Submission submission, Set<HostName> verifiers) implements Verdict {}

    /** The trainer says or shows that the job itself is at fault, and no referee can try it. */
    record FaultClaimed(HostName trainer, TaskLoss fault) implements Verdict {}
}
