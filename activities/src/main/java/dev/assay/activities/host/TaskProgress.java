package dev.assay.activities.host;

import dev.assay.workflow.host.Presence;
import org.jspecify.annotations.Nullable;

/**
 * What a host's device is doing.
 *
 * @param place the round and shard, while it works on one
 * @param done the share of the task's steps that it has taken
 * @param rowsPerSecond 0 until a segment has ended
 * @param steps how its training is going, in words
 */
public record TaskProgress(
        Presence.State state,
        @Nullable String place,
        double done,
        double rowsPerSecond,
        @Nullable String steps) {
    static final TaskProgress NOTHING = new TaskProgress(Presence.State.IDLE, null, 0, 0);

    TaskProgress(Presence.State state, @Nullable String place, double done, double rowsPerSecond) {
        this(state, place, done, rowsPerSecond, null);
    }

    TaskProgress then(Presence.State next) {
        return new TaskProgress(next, place, done, rowsPerSecond, steps);
    }

    TaskProgress saying(String line) {
        return new TaskProgress(state, place, done, rowsPerSecond, line);
    }

    @Nullable
    String detail() {
        return steps == null ? place : place + ": " + steps;
    }
}
