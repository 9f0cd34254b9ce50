package dev.assay.workflow.status;

import dev.assay.workflow.spec.Monitor;
import org.jspecify.annotations.Nullable;

/**
 * How a model does on some rows.
 *
 * @param accuracy missing for regression
 * @param monitored the figure of {@code training.monitor}, unless that is one of the other two
 */
public record ModelScore(
        double loss,
        @Nullable Double accuracy,
        @Nullable Double monitored,
        @Nullable Metrics metrics) {
    public @Nullable Double figure(Monitor monitor) {
        return monitor.pick(loss, accuracy, monitored);
    }
}
