package dev.assay.host;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code dawdle} drill: sits on each sketch, opening and replay for most of its deadline, and then answers truly. */
final class SlowReplies extends WorkerInterceptorBase {
    private static final Set<String> DELAYED = Set.of("Sketch", "Open", "Replay");
    private static final double SHARE_OF_DEADLINE = 0.8;
    private static final Duration HEARTBEAT = Duration.ofMillis(200);

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            private @Nullable ActivityExecutionContext task;

            @Override
            public void init(ActivityExecutionContext context) {
                task = context;
                super.init(context);
            }

            @Override
            public ActivityOutput execute(ActivityInput input) {
                if (DELAYED.contains(requireNonNull(task).getInfo().getActivityType())) {
                    dawdle(task);
                }
                return super.execute(input);
            }
        };
    }

    private static void dawdle(ActivityExecutionContext task) {
        double beats = SHARE_OF_DEADLINE
                * (double) task.getInfo().getStartToCloseTimeout().dividedBy(HEARTBEAT);
        for (int beat = 0; beat < beats; beat++) {
            task.heartbeat(null);
            Uninterruptibles.sleepUninterruptibly(HEARTBEAT);
        }
    }
}
