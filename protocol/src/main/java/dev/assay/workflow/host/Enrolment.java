package dev.assay.workflow.host;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;

/**
 * A host as an invitation let it in.
 *
 * @param certificate the fingerprint by which the gateway knows it
 * @param trusted whether it may stand in as referee
 * @param invitedEpochMillis when the invitation was made
 */
public record Enrolment(HostIdentity identity, Sha256 certificate, boolean trusted, long invitedEpochMillis) {
    public Enrolment {
        requireNonNull(identity, "identity");
        requireNonNull(certificate, "certificate");
    }
}
