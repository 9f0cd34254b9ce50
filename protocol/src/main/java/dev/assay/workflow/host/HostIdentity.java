package dev.assay.workflow.host;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.PublicIdentity;
import dev.assay.workflow.message.HostName;

/** A host's name and public keys. The first keys that come under a name are the only ones that it ever has. */
public record HostIdentity(HostName name, PublicIdentity keys) {
    public HostIdentity {
        requireNonNull(name, "name");
        requireNonNull(keys, "keys");
    }
}
