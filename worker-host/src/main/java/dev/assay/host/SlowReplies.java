package dev.assay.host;

import dev.assay.activities.Heartbeat;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityInfo;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import java.util.Set;
import java.util.concurrent.CancellationException;

/** The {@code dawdle} drill: sits on each sketch, opening and replay for most of its deadline, and then answers truly. */
final class SlowReplies extends WorkerInterceptorBase {
    private static final Set<String> DELAYED = Set.of("Sketch", "Open", "Replay");
    private static final double SHARE_OF_DEADLINE = 0.8;

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            @Override
            public ActivityOutput execute(ActivityInput input) {
                ActivityInfo task = Activity.getExecutionContext().getInfo();
                if (DELAYED.contains(task.getActivityType())) {
                    Heartbeat.during(heartbeat -> sleep((long) (SHARE_OF_DEADLINE
                            * (double) task.getStartToCloseTimeout().toMillis())));
                }
                return super.execute(input);
            }
        };
    }

    private static boolean sleep(long millis) {
        try {
            Thread.sleep(millis);
            return true;
        } catch (InterruptedException e) {
            throw new CancellationException("the task was stopped");
        }
    }
}
