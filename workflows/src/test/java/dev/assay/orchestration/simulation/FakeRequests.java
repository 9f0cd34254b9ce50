package dev.assay.orchestration.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Optimizer;
import dev.assay.orchestration.activity.RequestActivities;
import dev.assay.workflow.Examples;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.inference.Delivery;
import dev.assay.workflow.inference.Part;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.PartWork;
import dev.assay.workflow.inference.RequestPlan;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.RequestSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The owner's side of a request for predictions. Its input is three parts of 100 rows. */
public final class FakeRequests implements RequestActivities {
    private static final List<Part> PARTS = List.of(new Part(0, 0, 100), new Part(1, 100, 100), new Part(2, 200, 100));

    public final List<Integer> repeatedParts = new ArrayList<>();
    public final List<JobKey> listed = new ArrayList<>();
    public boolean repeatable = true;

    private final FakeOwner owner;
    private final FakeStore store;

    FakeRequests(FakeOwner owner, FakeStore store) {
        this.owner = owner;
        this.store = store;
    }

    /** The hash of the output that the true results make. */
    static Sha256 honestOutput(long seed) {
        return Examples.hash(PARTS.stream()
                .map(part -> HashTraining.predict(part.index(), seed))
                .toList()
                .toString());
    }

    @Override
    public void listRequest(JobEntry entry) {
        listed.add(entry.job());
    }

    @Override
    public RequestSpec readRequest(JsonNode input) {
        return RequestSpec.parse(input);
    }

    @Override
    public RequestPlan prepareRequest(RequestSpec request, String nonce) {
        Optimizer unused = new Optimizer(Optimizer.Type.SGD, 0, 0, 0, 0, 1, 0, 0);
        return new RequestPlan(
                owner.identity.publicIdentity(),
                Examples.hash(nonce),
                new Computation("djl", new ModelSpec(Map.of(), List.of(4), 0, List.of(), 2, unused), 100, false),
                PARTS,
                HashTraining.MODEL_BYTES,
                FakeOwner.FLOPS_PER_ROW,
                FakeOwner.CALIBRATION);
    }

    @Override
    public Sealed grantPart(Sealed packed, int part, PublicIdentity host) {
        return store.put(part, 100);
    }

    @Override
    public boolean inspectResult(PartResult result) {
        return store.get(result.upload(), Sha256.class).equals(Optional.of(result.sha256()));
    }

    @Override
    public boolean spotCheck(PartWork work, PartResult result) {
        return result.sha256().equals(HashTraining.predict(work.part(), work.seed()));
    }

    @Override
    public PartResult refereePart(PartWork work) {
        Sha256 truth = HashTraining.predict(work.part(), work.seed());
        return new PartResult(truth, store.put(truth, 100));
    }

    @Override
    public boolean repeatsPart(PartWork work, Sha256 ruling) {
        repeatedParts.add(work.part());
        return repeatable && ruling.equals(HashTraining.predict(work.part(), work.seed()));
    }

    @Override
    public void banLiar(JobKey request, RequestStatus.Liar liar) {
        owner.ban(request, liar.host());
    }

    @Override
    public Delivery deliver(Sealed packed, List<PartResult> results, boolean publish) {
        Sha256 output =
                Examples.hash(results.stream().map(PartResult::sha256).toList().toString());
        return new Delivery(store.put(output, 100), output, false, null, null);
    }

    /** Leaves what a test can look for. */
    @Override
    public void closeRequest(JobKey request, Sealed history) {
        store.put(request, 0);
    }
}
