package dev.assay.workflow.host;

/** What a job sends a host. */
public interface Leased {
    Lease lease();
}
