package dev.assay.activities.owner;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.activities.Heartbeat;
import dev.assay.activities.registry.ChainSettler;
import dev.assay.activities.registry.RequestRecords;
import dev.assay.compute.JobFailedException;
import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.ModelFolders;
import dev.assay.compute.prediction.OutputBuilder;
import dev.assay.compute.prediction.PackedRequest;
import dev.assay.compute.prediction.PartReferee;
import dev.assay.compute.prediction.RequestPlanner;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.ModelException;
import dev.assay.orchestration.activity.RequestActivities;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.store.BadBlobException;
import dev.assay.store.BlobStore;
import dev.assay.store.StoreUnavailableException;
import dev.assay.store.UntrustedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.Delivery;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.PartWork;
import dev.assay.workflow.inference.RequestPlan;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.RequestSpec;
import io.temporal.client.ActivityCompletionException;
import io.temporal.client.WorkflowClient;
import io.temporal.failure.ApplicationFailure;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The owner's side of a request. Each activity heartbeats while it runs. */
public final class RequestTasks implements RequestActivities {
    private final BlobStore store;
    private final Vault vault;
    private final RequestPlanner planner;
    private final PartReferee referee;
    private final RequestRecords records;
    private final FailureCounter failures = new FailureCounter();

    public RequestTasks(
            Identity owner, BlobStore store, Engines installed, WorkflowClient client, Supplier<ChainSettler> chain) {
        this.store = store;
        this.vault = new Vault(store, owner);
        Engines engines = installed.with(ModelFolders.ofOwner(vault));
        Calibrator calibrator = new Calibrator(engines);
        this.planner = new RequestPlanner(owner.publicIdentity(), vault, engines, calibrator);
        this.referee = new PartReferee(vault, engines, calibrator);
        this.records = new RequestRecords(client, vault, chain);
    }

    @Override
    public void listRequest(JobEntry entry) {
        Heartbeat.during(heartbeat -> {
            records.list(entry);
            return true;
        });
    }

    @Override
    public RequestSpec readRequest(@Nullable JsonNode input) {
        return RequestSpec.parse(input);
    }

    @Override
    public RequestPlan prepareRequest(RequestSpec request, String nonce) {
        return run(() -> {
            if (request.publish() && store.peer().isEmpty()) {
                throw FailureType.INVALID_JOB.failure(
                        "publish: this cluster's store is a directory, not IPFS. Leave it out, or use a cluster that was started with --store ipfs.");
            }
            return planner.plan(request, nonce);
        });
    }

    @Override
    public Sealed grantPart(Sealed packed, int part, PublicIdentity host) {
        return run(() ->
                vault.seal(Json.bytes(PackedRequest.open(vault, packed).grant(part, vault)), host, Purpose.GRANT));
    }

    @Override
    public boolean inspectResult(PartResult result) {
        return Heartbeat.during(heartbeat -> UntrustedBlob.read(store, () -> referee.isAsSigned(result), () -> false));
    }

    @Override
    public boolean spotCheck(PartWork work, PartResult result) {
        return run(() -> referee.spotCheck(work, result));
    }

    @Override
    public PartResult refereePart(PartWork work) {
        return run(() -> referee.recompute(work));
    }

    @Override
    public boolean repeatsPart(PartWork work, Sha256 ruling) {
        return run(() -> referee.repeats(work, ruling));
    }

    @Override
    public void banLiar(JobKey request, RequestStatus.Liar liar) {
        Heartbeat.during(heartbeat -> {
            records.ban(request, liar);
            return true;
        });
    }

    @Override
    public Delivery deliver(Sealed sealed, List<PartResult> results, boolean publish) {
        return run(() -> {
            PackedRequest packed = PackedRequest.open(vault, sealed);
            OutputBuilder joined = packed.join(vault, results);
            byte[] output = joined.finish();
            return new Delivery(
                    vault.seal(output, PartResult.PURPOSE),
                    Sha256.of(output),
                    packed.computation().files() && !packed.texts(),
                    joined.accuracy(),
                    publish ? store.put(output).id() : null);
        });
    }

    @Override
    public void closeRequest(JobKey request, @Nullable Sealed history) {
        Heartbeat.during(heartbeat -> {
            records.close(request, history);
            return true;
        });
    }

    /** The store is waited for. Other trouble gets a few tries. */
    private <T> T run(Supplier<T> work) {
        try {
            return Heartbeat.during(heartbeat -> work.get());
        } catch (JobFailedException e) {
            throw OwnerTaskRunner.failure(e);
        } catch (ModelException e) {
            throw FailureType.JOB_FAULT.failure("the model failed: " + Text.passage(e.getMessage()));
        } catch (BadBlobException e) {
            throw FailureType.JOB_FAULT.failure(
                    "the store has lost some of the model, the input or the results: " + e.getMessage());
        } catch (StoreUnavailableException
                | ApplicationFailure
                | CancellationException
                | ActivityCompletionException e) {
            throw e;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (failures.anyLeftAfterFailure()) {
                throw e;
            }
            throw FailureType.JOB_FAULT.failure("the coordinator cannot do its part: " + Text.passage(e.getMessage()));
        }
    }
}
