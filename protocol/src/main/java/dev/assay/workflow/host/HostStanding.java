package dev.assay.workflow.host;

import org.jspecify.annotations.Nullable;

/**
 * How an enrolled host stands with the owner.
 *
 * @param ban why it gets no work, if it is banned
 * @param revoked whether the gateway turns it away
 */
public record HostStanding(Enrolment enrolment, @Nullable String ban, boolean revoked) {
    public HostIdentity identity() {
        return enrolment.identity();
    }
}
