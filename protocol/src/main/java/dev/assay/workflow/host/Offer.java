package dev.assay.workflow.host;

import org.jspecify.annotations.Nullable;

/**
 * A job's call for one host.
 *
 * @param device the kind of device that the job needs, if it cares
 * @param memoryBytes the least main memory that it needs, if it cares
 * @param onChain true if it pays in tokens, and else missing
 */
public record Offer(
        Lease lease,
        String executor,
        @Nullable String device,
        double creditsPerTflop,
        @Nullable Long memoryBytes,
        @Nullable Boolean onChain)
        implements Leased {
    public Offer(Lease lease, String executor, @Nullable String device, double creditsPerTflop) {
        this(lease, executor, device, creditsPerTflop, null, null);
    }
}
