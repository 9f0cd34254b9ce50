package dev.assay.orchestration.activity;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.Delivery;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.PartWork;
import dev.assay.workflow.inference.RequestPlan;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.RequestSpec;
import io.temporal.activity.ActivityInterface;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request's activities that need the owner's key. Each may run twice, and on any coordinator. */
@ActivityInterface
public interface RequestActivities {
    /** Lists a request that has just started. */
    void listRequest(JobEntry entry);

    /** Parses a request, once for all of its replays. */
    RequestSpec readRequest(@Nullable JsonNode input);

    /** Checks that the packed model runs, hashes the request, and calibrates. */
    RequestPlan prepareRequest(RequestSpec request, String nonce);

    /** Seals to a host the keys of the weights and of one part's input. */
    Sealed grantPart(Sealed packed, int part, PublicIdentity host);

    /** Whether the upload is there, and is what its hash says. */
    boolean inspectResult(PartResult result);

    /** Computes one batch that is drawn only now, and says whether the result has it right. */
    boolean spotCheck(PartWork work, PartResult result);

    /** Computes the whole part. */
    PartResult refereePart(PartWork work);

    /** Computes the part twice more, on a newly built model and after that has run, and says whether both give the ruling. */
    boolean repeatsPart(PartWork work, Sha256 ruling);

    /** Bans a convicted host, and tells the jobs that are running. */
    void banLiar(JobKey request, RequestStatus.Liar liar);

    /** Joins the parts' results into the one file that the owner gets. */
    Delivery deliver(Sealed packed, List<PartResult> results, boolean publish);

    /** Archives a request that has closed, and settles its escrow unless it did so itself. */
    void closeRequest(JobKey request, @Nullable Sealed history);
}
