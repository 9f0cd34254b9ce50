package dev.assay.orchestration.payload;

import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;

/** The failures that somebody acts on. Each constant's name is the type of an {@link ApplicationFailure}. */
public enum FailureType {
    /** The job's input is wrong. */
    INVALID_JOB,
    /** The model or the data fails wherever it runs. From a host, this is only a claim. */
    JOB_FAULT,
    /** The weights that a round starts from are gone from the store. */
    WEIGHTS_LOST,
    /** Credits cannot be moved as asked. */
    REFUSED;

    public ApplicationFailure failure(String message) {
        return ApplicationFailure.newNonRetryableFailure(message, name());
    }

    /** Whether the failure is of this type, as it was thrown or as an activity's caller sees it. */
    public boolean matches(Throwable failure) {
        return unwrap(failure) instanceof ApplicationFailure cause && name().equals(cause.getType());
    }

    /** The failure's own words, without the engine's wrapping. */
    public static String message(Throwable failure) {
        Throwable cause = unwrap(failure);
        return cause instanceof ApplicationFailure application
                ? application.getOriginalMessage()
                : String.valueOf(cause.getMessage());
    }

    private static Throwable unwrap(Throwable failure) {
        return failure instanceof ActivityFailure && failure.getCause() != null ? failure.getCause() : failure;
    }
}
