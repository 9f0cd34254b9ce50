package dev.assay.workflow.status;

/** Where a job stands. */
public enum JobState {
    ESTIMATING,
    AWAITING_FUNDS,
    AWAITING_HOSTS,
    TRAINING,
    VERIFYING,
    COMPLETED,
    STOPPED,
    CANCELLED,
    FAILED;

    public boolean isWaiting() {
        return this == AWAITING_FUNDS || this == AWAITING_HOSTS;
    }

    public boolean hasModel() {
        return this == COMPLETED || this == STOPPED;
    }

    public boolean ended() {
        return this == COMPLETED || this == STOPPED || this == CANCELLED || this == FAILED;
    }
}
