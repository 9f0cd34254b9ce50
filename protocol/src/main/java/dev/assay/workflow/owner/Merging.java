package dev.assay.workflow.owner;

import dev.assay.workflow.spec.Aggregate;
import java.util.List;

/**
 * How to merge.
 *
 * @param buffers the tensors that an outer optimizer and staleness leave alone
 * @param screened whether the screens want each update measured
 */
public record Merging(Aggregate rule, List<String> buffers, boolean screened) {}
