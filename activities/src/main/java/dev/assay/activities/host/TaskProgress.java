package dev.assay.activities.host;

import dev.assay.workflow.host.Presence;
import org.jspecify.annotations.Nullable;

/**
 * What a host's device is doing.
 *
 * @param place the round and shard, while it works on one
 * @param done the share of the task's steps that it has taken
 * @param rowsPerSecond 0 until a segment has ended
 */
public record TaskProgress(Presence.State state, @Nullable String place, double done, double rowsPerSecond) {
    static final TaskProgress NOTHING = new TaskProgress(Presence.State.IDLE, null, 0, 0);

    TaskProgress then(Presence.State next) {
        return new TaskProgress(next, place, done, rowsPerSecond);
    }
}
