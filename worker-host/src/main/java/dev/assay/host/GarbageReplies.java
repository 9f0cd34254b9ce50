package dev.assay.host;

import dev.assay.workflow.host.GrantedTask;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.failure.ApplicationFailure;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The {@code garbage} drill: answers each training, replay and prediction task with another kind of nonsense. */
final class GarbageReplies extends WorkerInterceptorBase {
    private final AtomicInteger sent = new AtomicInteger();

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            @Override
            public ActivityOutput execute(ActivityInput input) {
                Object task = input.getArguments()[0];
                boolean isWork = task instanceof GrantedTask;
                return isWork ? new ActivityOutput(nonsense()) : super.execute(input);
            }
        };
    }

    private @Nullable Object nonsense() {
        return switch (sent.getAndIncrement() % 5) {
            case 0 -> Map.of("commitment", Map.of("boundaries", List.of(1, 2, 3)), "replay", "none");
            case 1 -> null;
            case 2 -> "x".repeat(400_000);
            case 3 -> throw ApplicationFailure.newFailure("\033[2J\n".repeat(500), "Garbage");
            default -> List.of(Double.NaN, Map.of());
        };
    }
}
