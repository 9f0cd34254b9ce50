package dev.assay.workflow.owner;

import dev.assay.workflow.blob.Weights;

/** The start of an update that is merged so many rounds after the one that it was trained in. */
public record Stale(int rounds, Weights start) {}
