package dev.assay.workflow.chain;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.workflow.host.HostIdentity;

/**
 * Where a host is paid. Both of its keys sign, so nobody can claim another's stake or divert another's pay.
 *
 * @param proof by the address's key, over the statement's hash
 * @param signature by the host's identity
 */
public record Payee(Address address, String proof, Signature signature) {
    public Payee {
        requireNonNull(address, "address");
        Cheque.requireSignature(proof);
        requireNonNull(signature, "signature");
    }

    public static Statement statement(ChainJob job, HostIdentity host, Address address) {
        return Statement.of("assay/payee/1")
                .number(job.chainId())
                .text(job.escrow().hex())
                .text(job.owner().hex())
                .hash(job.key())
                .text(host.name().value())
                .hash(host.keys().fingerprint())
                .text(address.hex());
    }
}
