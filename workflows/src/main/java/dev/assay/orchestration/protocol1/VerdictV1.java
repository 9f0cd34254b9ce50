package dev.assay.orchestration.protocol1;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.verification.Draw;
import java.util.List;
import java.util.Set;

/** What came of one attempt at a shard-round. */
sealed interface VerdictV1 {
    /**
     * The result goes into the aggregate.
     *
     * @param verifiers the hosts whose replays bore it out
     * @param proved whether the referee replayed all of it, so that it rests on no host's word
     */
    record Accepted(SubmissionV1 submission, Draw draw, Coverage coverage, List<HostName> verifiers, boolean proved)
            implements VerdictV1 {}

    /** The trainer lost the task or was convicted, and has been dropped. */
    record Rejected() implements VerdictV1 {}

    /** These hosts disagree and no referee can say who is right, so others have to do the work. */
    record Disputed(SubmissionV1 submission, Set<HostName> verifiers) implements VerdictV1 {}

    /** The trainer says that the job itself is at fault, and no referee can try it. */
    record FaultClaimed(HostName trainer, String fault) implements VerdictV1 {}
}
