package dev.assay.workflow.host;

import org.jspecify.annotations.Nullable;

/**
 * A job's call for one host.
 *
 * @param device the kind of device that the job needs, if it cares
 */
public record Offer(Lease lease, String executor, @Nullable String device, double creditsPerTflop) implements Leased {}
