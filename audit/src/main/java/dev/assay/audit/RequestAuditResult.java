package dev.assay.audit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.assay.audit.text.RequestText;
import dev.assay.audit.text.StatusText;
import dev.assay.compute.prediction.FileArchive;
import dev.assay.crypto.Sha256;
import dev.assay.evm.Chain;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.HostName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the audit of a request has shown, once it has passed.
 *
 * @param ownerPinned whether the auditor said which owner to expect
 * @param outputCompared whether the auditor's copy of the predictions was held against the output's hash
 * @param chain missing unless the request paid in tokens
 */
public record RequestAuditResult(
        boolean passed,
        Sha256 owner,
        boolean ownerPinned,
        boolean outputCompared,
        List<HostName> hosts,
        Checked checked,
        RequestStatus result,
        @Nullable ChainCheck chain) {
    /** How much evidence there was. */
    public record Checked(int events, int results) {}

    /** Tells a program that this is not the account of a job. */
    @JsonProperty
    public String kind() {
        return "request";
    }

    /** Throws {@link AuditException} unless the file, or the folder of files, is this request's output. */
    public RequestAuditResult afterComparing(Path predictions) throws IOException {
        RequestStatus.Output output = result.output();
        if (output == null) {
            throw new AuditException(
                    predictions.toString(), "the request is " + result.state() + ", and has no output");
        }
        Sha256 found = Sha256.of(
                Files.isDirectory(predictions) ? FileArchive.of(predictions) : Files.readAllBytes(predictions));
        if (!found.equals(output.sha256())) {
            throw new AuditException(
                    predictions.toString(), "its hash is " + found + ", and the output's is " + output.sha256());
        }
        return new RequestAuditResult(passed, owner, ownerPinned, true, hosts, checked, result, chain);
    }

    /** As {@link AuditResult#afterAsking}. */
    public RequestAuditResult afterAsking(Chain endpoint) {
        ChainCheck asked = requireNonNull(chain).against(endpoint, result.ledger());
        return new RequestAuditResult(passed, owner, ownerPinned, outputCompared, hosts, checked, result, asked);
    }

    public List<String> lines() {
        List<String> lines = new ArrayList<>(RequestText.summary(result));
        lines.addAll(AuditResult.parties(owner, ownerPinned, hosts));
        lines.add("  history       " + checked.events
                + " events replay through the workflow code, with the same inputs and result");
        lines.add("  signatures    " + StatusText.count(checked.results, "result") + " by hosts");
        if (chain != null) {
            lines.add(chain.line());
        }
        lines.add("The audit passed" + (outputCompared ? ", and the predictions are this request's output" : "")
                + ". The spot checks, the referee's results and the joining of the parts are the owner's word.");
        return lines;
    }
}
