package dev.assay.workflow.inference;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.workflow.message.FromHost;

/** A host's answer for one part of one request. */
public record SignedResult(PartResult result, Signature signature) implements FromHost {
    public SignedResult {
        requireNonNull(result, "result");
        requireNonNull(signature, "signature");
    }

    public static SignedResult sign(Identity host, Sha256 request, Part part, PartResult result) {
        return new SignedResult(result, host.sign(statement(request, part, result)));
    }

    /** Returns the result only if the host signed it for that part of that request. */
    public PartResult verify(PublicIdentity host, Sha256 request, Part part) {
        host.verify(statement(request, part, result), signature);
        return result;
    }

    private static Statement statement(Sha256 request, Part part, PartResult result) {
        return Statement.of("assay/prediction/1")
                .hash(request)
                .number(part.index())
                .hash(result.sha256())
                .hash(result.upload().blob().sha256());
    }
}
