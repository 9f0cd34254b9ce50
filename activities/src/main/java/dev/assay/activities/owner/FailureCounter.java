package dev.assay.activities.owner;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityInfo;

/**
 * Counts each activity's failures. Trouble such as too little memory is worth a few tries, and more would stall a job
 * in silence.
 */
final class FailureCounter {
    private static final int MOST = 5;

    private final Cache<String, Integer> failures =
            CacheBuilder.newBuilder().maximumSize(1_000).build();

    /** Counts a failure of the current activity, and returns whether it may be tried again. */
    boolean anyLeftAfterFailure() {
        ActivityInfo activity = Activity.getExecutionContext().getInfo();
        return failures.asMap().merge(activity.getRunId() + activity.getActivityId(), 1, Integer::sum) < MOST;
    }
}
