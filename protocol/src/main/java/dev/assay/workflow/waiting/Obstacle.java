package dev.assay.workflow.waiting;

/** What stands between a host and a job that waits. */
public enum Obstacle {
    NOT_JOINED,
    REVOKED,
    BANNED,
    NOT_NAMED,
    OFFLINE,
    EXECUTOR,
    DEVICE,
    MEMORY,
    MODEL_SIZE,
    PRICE,
    SETTLEMENT,
    BLOCKED,
    BUSY,
    /** It is idle, and too old to say which offers it takes. */
    UNKNOWN,
    NONE;

    /** Whether the host could serve the job, now or once it is free. */
    public boolean isPassing() {
        return this == BLOCKED || this == BUSY || this == UNKNOWN || this == NONE;
    }
}
