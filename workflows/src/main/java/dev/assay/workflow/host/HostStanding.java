package dev.assay.workflow.host;

import org.jspecify.annotations.Nullable;

/**
 * What the owner keeps about a host across jobs.
 *
 * @param ban why the host is banned, if it is
 */
public record HostStanding(HostIdentity identity, @Nullable String ban) {}
