package dev.assay.workflow.owner;

import dev.assay.workflow.verification.Replay;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a replay by the referee. With neither part, this coordinator does not have the job's profile.
 *
 * @param fault why the work cannot be run at all
 */
public record Ruling(@Nullable Replay replay, @Nullable String fault) {
    public static final Ruling NO_REFEREE = new Ruling(null, null);
}
