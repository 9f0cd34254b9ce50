package dev.assay.orchestration.protocol1;

/** What came of a task on a host. */
sealed interface ReplyV1<T> {
    /** A well-formed answer, which may still be false. */
    record Answer<T>(T value) implements ReplyV1<T> {}

    /**
     * A timeout, an error or a malformed answer.
     *
     */
    record Loss<T>(String reason, Cause cause, long startedEpochMillis) implements ReplyV1<T> {
        public boolean claimsFault() {
            return cause == Cause.CLAIMED_FAULT;
        }
    }

    /** The causes of a loss that the job treats differently. */
    enum Cause {
        /** The host blames the job itself. */
        CLAIMED_FAULT,
        DEADLINE,
        OTHER
    }
}
