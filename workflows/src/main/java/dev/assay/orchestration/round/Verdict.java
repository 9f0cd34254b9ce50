package dev.assay.orchestration.round;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.verification.Draw;
import java.util.List;
import java.util.Set;

/** What came of one attempt at a shard-round. */
sealed interface Verdict {
    /**
     * The result goes into the aggregate.
     *
     * @param verifiers the hosts whose replays bore it out
     * @param proved whether the referee replayed all of it, so that it rests on no host's word
     */
    record Accepted(Submission submission, Draw draw, Coverage coverage, List<HostName> verifiers, boolean proved)
            implements Verdict {}

    /** The trainer lost the task or was convicted, and has been dropped. */
    record Rejected() implements Verdict {}

    /** These hosts disagree and no referee can say who is right, so others have to do the work. */
    record Disputed(Submission submission, Set<HostName> verifiers) implements Verdict {}

    /** The trainer says that the job itself is at fault, and no referee can try it. */
    record FaultClaimed(HostName trainer, String fault) implements Verdict {}
}
