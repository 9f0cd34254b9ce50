package dev.assay.workflow.event;

import dev.assay.workflow.work.ShardRound;
import org.jspecify.annotations.Nullable;

/** What a task was about: a shard-round, a part of a request, or with neither a host's calibration. */
public record TaskPlace(
        @Nullable Integer round,
        @Nullable Integer shard,
        @Nullable Integer part) {
    public static final TaskPlace CALIBRATION = new TaskPlace(null, null, null);

    public static TaskPlace of(ShardRound work) {
        return new TaskPlace(work.round(), work.shard(), null);
    }

    public static TaskPlace ofPart(int part) {
        return new TaskPlace(null, null, part);
    }

    @Override
    public String toString() {
        if (round != null) {
            return "round " + round + ", shard " + shard;
        }
        return part == null ? "calibration" : "part " + part;
    }
}
