package dev.assay.compute.prediction;

import static dev.assay.compute.JobFailedException.Kind.INVALID_JOB;

import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.PublicIdentity;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.ModelException;
import dev.assay.store.BadBlobException;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.inference.RequestPlan;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.RequestSpec;
import dev.assay.workflow.work.Calibration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a request ready, or refuses it before any host has worked. */
public final class RequestPlanner {
    private static final Logger LOG = LoggerFactory.getLogger(RequestPlanner.class);

    private final PublicIdentity owner;
    private final Vault vault;
    private final Engines engines;
    private final Calibrator calibrator;

    public RequestPlanner(PublicIdentity owner, Vault vault, Engines engines, Calibrator calibrator) {
        this.owner = owner;
        this.vault = vault;
        this.engines = engines;
        this.calibrator = calibrator;
    }

    public RequestPlan plan(RequestSpec request, String nonce) {
        PackedRequest packed = openGiven(request.packed());
        Computation computation = packed.computation();
        try {
            engines.provision(computation.executor(), computation.model().definition(), LOG::info);
            Calibration calibration = calibrator.calibrate(computation);
            if (!calibration.repeatable()) {
                throw new ModelException(
                        "it gives other bits each time that it is run, so no host's result could be verified. Take all randomness from the seed.");
            }
            // The backward pass is two thirds of training.
            long flopsPerRow = engines.fit(computation.executor(), computation.model(), computation.batchRows())
                            .summary()
                            .trainingFlopsPerRow()
                    / 3;
            return new RequestPlan(
                    owner,
                    packed.hash(nonce, request.seed()),
                    computation,
                    packed.parts().stream().map(PackedRequest.Entry::part).toList(),
                    packed.weights().sealed().blob().size(),
                    flopsPerRow,
                    calibration);
        } catch (ModelException | InvalidModelException | InvalidJobException e) {
            throw INVALID_JOB.because("the model cannot predict: " + Text.passage(e.getMessage()));
        }
    }

    private PackedRequest openGiven(Sealed packed) {
        try {
            return PackedRequest.open(vault, packed);
        } catch (BadBlobException | CryptoException | IllegalArgumentException e) {
            throw INVALID_JOB.because(
                    "packed: was not packed with this coordinator's key and store. Start from the output of 'assay predict ID --data PATH --print-input'.");
        }
    }
}
