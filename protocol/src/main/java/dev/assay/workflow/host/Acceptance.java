package dev.assay.workflow.host;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Identity;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.workflow.message.FromHost;
import dev.assay.workflow.message.HostName;

/** A host's answer to an offer, signed to show that it holds the keys that it names. */
public record Acceptance(HostIdentity host, Signature signature) implements FromHost {
    public Acceptance {
        requireNonNull(host, "host");
        requireNonNull(signature, "signature");
    }

    public static Acceptance sign(HostName name, Identity identity, Lease lease) {
        HostIdentity host = new HostIdentity(name, identity.publicIdentity());
        return new Acceptance(host, identity.sign(statement(host, lease)));
    }

    /** Returns only if the host signed this for that lease. */
    public void verify(Lease lease) {
        host.keys().verify(statement(host, lease), signature);
    }

    private static Statement statement(HostIdentity host, Lease lease) {
        return Statement.of("assay/acceptance/1")
                .text(lease.job().id())
                .text(lease.job().run())
                .number(lease.number())
                .number(lease.modelBytes())
                .text(host.name().value())
                .hash(host.keys().fingerprint());
    }
}
