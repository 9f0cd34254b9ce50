package dev.assay.orchestration.pool;

import dev.assay.workflow.event.TaskLoss;

/** What came of a task on a host. */
public sealed interface Reply<T> {
    /** A well-formed answer, which may still be false. */
    record Answer<T>(T value) implements Reply<T> {}

    /** A timeout, an error or a malformed answer. */
    record Lost<T>(TaskLoss loss, long startedEpochMillis) implements Reply<T> {}
}
