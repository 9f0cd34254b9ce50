package dev.assay.workflow.work;

import dev.assay.workflow.blob.Sealed;

/**
 * Segments to run, and the state to run them from.
 *
 * @param start the round's weights for a range from boundary 0, else a checkpoint that the trainer opened
 */
public record Stretch(SegmentRange range, Sealed start) {}
