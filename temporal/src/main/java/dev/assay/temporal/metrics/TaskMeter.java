package dev.assay.temporal.metrics;

import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;

/** Counts and times the activities of a worker. */
public final class TaskMeter extends WorkerInterceptorBase {
    private static final double NANOS_PER_SECOND = 1e9;

    private final Histogram seconds;

    public TaskMeter(PrometheusRegistry registry) {
        seconds = Histogram.builder()
                .name("assay_task_duration_seconds")
                .help("The tasks that this process has run")
                .labelNames("task", "outcome")
                .classicOnly()
                .classicUpperBounds(0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1_000, 3_600)
                .withoutExemplars()
                .register(registry);
    }

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            private String type = "";

            @Override
            public void init(ActivityExecutionContext context) {
                type = context.getInfo().getActivityType();
                super.init(context);
            }

            @Override
            public ActivityOutput execute(ActivityInput input) {
                long started = System.nanoTime();
                String outcome = "failed";
                try {
                    ActivityOutput output = super.execute(input);
                    outcome = "done";
                    return output;
                } finally {
                    seconds.labelValues(type, outcome)
                            .observe((double) (System.nanoTime() - started) / NANOS_PER_SECOND);
                }
            }
        };
    }
}
