package dev.assay.workflow.pool;

/** What came of a task on a host. */
public sealed interface Reply<T> {
    /** A well-formed answer, which may still be false. */
    record Answer<T>(T value) implements Reply<T> {}

    /**
     * A timeout, an error or a malformed answer.
     *
     * @param claimsFault whether the host blames the job itself
     */
    record Loss<T>(String reason, boolean claimsFault, long startedEpochMillis) implements Reply<T> {}
}
