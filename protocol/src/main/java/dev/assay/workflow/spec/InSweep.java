package dev.assay.workflow.spec;

import org.jspecify.annotations.Nullable;

/**
 * Makes a job tell the sweep that started it what it lacks in credits, and how well it does.
 *
 * @param judgedAfter the round after which the sweep compares its jobs, if it does
 */
public record InSweep(@Nullable Integer judgedAfter) {
    public static final String KEY = "sweep";
}
