package dev.assay.workflow.inference;

import static java.util.Objects.requireNonNull;

import dev.assay.workflow.message.FromHost;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.work.Calibration;
import java.util.List;

/**
 * What a host says before it gets any of a request's input.
 *
 * @param rivals the hosts that it will not compete with
 */
public record Readiness(Calibration calibration, List<HostName> rivals) implements FromHost {
    public static final int MOST_RIVALS = 16;

    public Readiness {
        requireNonNull(calibration, "calibration");
        rivals = List.copyOf(rivals);
        if (rivals.size() > MOST_RIVALS) {
            throw new IllegalArgumentException("too many rivals");
        }
    }
}
