package dev.assay.inference;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.reading.Caption;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.registry.RequestRecords;
import dev.assay.store.BadBlobException;
import dev.assay.store.BlobStore;
import dev.assay.store.KuboStore;
import dev.assay.store.StoreUnavailableException;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.training.Engines;
import dev.assay.training.Pulse;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.inference.Delivery;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.RequestActivities;
import dev.assay.workflow.inference.RequestPlan;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.FailureType;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.RequestSpec;
import dev.assay.workflow.work.Calibration;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityInfo;
import io.temporal.client.ActivityCompletionException;
import io.temporal.client.WorkflowClient;
import io.temporal.failure.ApplicationFailure;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The owner's side of a request. Each activity heartbeats while it runs. */
public final class RequestTasks implements RequestActivities {
    private static final int ENGINE_TRIES = 5;

    private final Identity owner;
    private final BlobStore store;
    private final Vault vault;
    private final Engines engines;
    private final PredictionCalibrator calibrator;
    private final RequestRecords records;
    private final SecureRandom draws = new SecureRandom();
    private final Cache<String, Integer> engineFailures =
            CacheBuilder.newBuilder().maximumSize(1_000).build();

    public RequestTasks(Identity owner, BlobStore store, Engines engines, WorkflowClient client) {
        this.owner = owner;
        this.store = store;
        this.vault = new Vault(store, owner);
        this.engines = engines;
        this.calibrator = new PredictionCalibrator(engines);
        this.records = new RequestRecords(client, vault);
    }

    @Override
    public RequestPlan prepareRequest(RequestSpec request, String nonce) {
        return run(() -> {
            if (request.publish() && !(store instanceof KuboStore)) {
                throw FailureType.INVALID_JOB.failure(
                        "publish: this cluster's store is a directory, not IPFS. Leave it out, or use a cluster that was started with --store ipfs.");
            }
            PackedRequest packed = openGiven(request.packed());
            Computation computation = packed.computation();
            try {
                Calibration calibration = calibrator.calibrate(computation);
                if (!calibration.repeatable()) {
                    throw new ModelException(
                            "it gives other bits each time that it is run, so no host's result could be verified. Take all randomness from the seed.");
                }
                // The backward pass is two thirds of training.
                long flopsPerRow = engines.executor(computation.executor())
                                .check(computation.model())
                                .trainingFlopsPerRow()
                        / 3;
                return new RequestPlan(
                        owner.publicIdentity(),
                        packed.hash(nonce, request.seed()),
                        computation,
                        packed.parts().stream().map(PackedRequest.Entry::part).toList(),
                        packed.weights().sealed().blob().size(),
                        flopsPerRow,
                        calibration);
            } catch (ModelException | InvalidModelException | InvalidJobException e) {
                throw FailureType.INVALID_JOB.failure("the model cannot predict: " + Text.passage(e.getMessage()));
            }
        });
    }

    @Override
    public Sealed grantPart(Sealed packed, int part, PublicIdentity host) {
        return run(() ->
                vault.seal(Json.bytes(PackedRequest.open(vault, packed).grant(part, vault)), host, Purpose.GRANT));
    }

    @Override
    public boolean inspectResult(PartResult result) {
        return Pulse.during(pulse -> {
            try {
                return Sha256.of(vault.open(result.upload(), PartResult.PURPOSE))
                        .equals(result.sha256());
            } catch (StoreUnavailableException e) {
                // A host can build a blob that the store never finishes reading. If the store is well, that is the
                // blob's fault.
                store.put(new byte[] {0});
                return false;
            } catch (RuntimeException e) {
                // However a host's blob fails, another try would fail alike, and the part would wait for ever.
                return false;
            }
        });
    }

    @Override
    public boolean spotCheck(Work work, PartResult result) {
        return run(() -> {
            PackedRequest packed = PackedRequest.open(vault, work.packed());
            return pieces(packed, work.part(), result)
                    .filter(claimed -> compute(packed, work, (predictor, model) -> {
                        int batch = draws.nextInt(predictor.batches());
                        return Arrays.equals(claimed.get(batch), predictor.piece(model, batch));
                    }))
                    .isPresent();
        });
    }

    @Override
    public PartResult refereePart(Work work) {
        return run(() -> {
            byte[] result = compute(
                    PackedRequest.open(vault, work.packed()),
                    work,
                    (predictor, model) -> predictor.run(model, done -> {}));
            return new PartResult(Sha256.of(result), vault.seal(result, PartResult.PURPOSE));
        });
    }

    @Override
    public void banLiar(JobKey request, RequestStatus.Liar liar) {
        Pulse.during(pulse -> {
            records.ban(request, liar);
            return true;
        });
    }

    @Override
    public Delivery deliver(Sealed sealed, List<PartResult> results, boolean publish) {
        return run(() -> {
            PackedRequest packed = PackedRequest.open(vault, sealed);
            Computation computation = packed.computation();
            Assembly assembly = computation.files()
                    ? new FileArchive()
                    : new ScoreTable(Manifest.open(vault, packed.dataset()).schema(), computation);
            for (int part = 0; part < results.size(); part++) {
                List<Caption> captions =
                        List.of(Json.parse(vault.get(packed.parts().get(part).captions()), Caption[].class));
                Iterator<byte[]> pieces =
                        pieces(packed, part, results.get(part)).orElseThrow().iterator();
                Lists.partition(captions, computation.batchRows()).forEach(batch -> assembly.add(pieces.next(), batch));
            }
            byte[] output = assembly.finish();
            return new Delivery(
                    vault.seal(output, PartResult.PURPOSE),
                    Sha256.of(output),
                    computation.files(),
                    assembly.accuracy(),
                    publish ? store.put(output).id() : null);
        });
    }

    @Override
    public void closeRequest(JobKey request, Sealed history) {
        Pulse.during(pulse -> {
            records.settle(request, history);
            return true;
        });
    }

    private PackedRequest openGiven(Sealed packed) {
        try {
            return PackedRequest.open(vault, packed);
        } catch (BadBlobException | CryptoException | IllegalArgumentException e) {
            throw FailureType.INVALID_JOB.failure(
                    "packed: was not packed with this coordinator's key and store. Start from the output of 'assay predict ID --data PATH --print-input'.");
        }
    }

    private Optional<List<byte[]>> pieces(PackedRequest packed, int part, PartResult result) {
        return Pieces.decode(
                vault.open(result.upload(), PartResult.PURPOSE),
                packed.computation(),
                packed.parts().get(part).part());
    }

    /** With another profile than the request's, this coordinator would convict honest hosts. */
    private <T> T compute(PackedRequest packed, Work work, BiFunction<Predictor, Model, T> task) {
        Computation computation = packed.computation();
        if (!calibrator.has(computation, work.profile())) {
            throw new IllegalStateException("its numeric profile has changed since the request began. Ask again.");
        }
        Predictor predictor = Predictor.fetch(
                vault,
                keyed -> Safetensors.decode(vault.get(keyed)),
                packed.grant(work.part(), vault),
                computation,
                packed.parts().get(work.part()).part(),
                work.seed());
        try (Model model = engines.executor(computation.executor()).open(computation.model(), engines.numerics())) {
            return task.apply(predictor, model);
        }
    }

    /** The store is waited for. Other trouble is worth a few tries; more would stall the request in silence. */
    private <T> T run(Supplier<T> work) {
        try {
            return Pulse.during(pulse -> work.get());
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
            ActivityInfo activity = Activity.getExecutionContext().getInfo();
            if (engineFailures.asMap().merge(activity.getRunId() + activity.getActivityId(), 1, Integer::sum)
                    < ENGINE_TRIES) {
                throw e;
            }
            throw FailureType.JOB_FAULT.failure("the coordinator cannot do its part: " + Text.passage(e.getMessage()));
        }
    }
}
