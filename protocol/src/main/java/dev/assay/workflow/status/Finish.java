package dev.assay.workflow.status;

/** Why a job needed no further round. */
public enum Finish {
    ROUNDS,
    TARGET_ACCURACY,
    EARLY_STOPPING
}
