package dev.assay.workflow.owner;

import dev.assay.workflow.spec.Aggregate;
import dev.assay.workflow.spec.Monitor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to merge.
 *
 * @param buffers the tensors that an outer optimizer and staleness leave alone
 * @param screened whether the screens want each update measured
 * @param monitor missing for the loss
 */
public record Merging(
        Aggregate rule,
        List<String> buffers,
        boolean screened,
        @Nullable Monitor monitor) {
    public Merging(Aggregate rule, List<String> buffers, boolean screened) {
        this(rule, buffers, screened, null);
    }
}
