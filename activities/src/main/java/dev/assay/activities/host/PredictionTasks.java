package dev.assay.activities.host;

import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Grant;
import dev.assay.compute.model.PredictionCalibrator;
import dev.assay.compute.model.Predictor;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Model;
import dev.assay.orchestration.activity.HostActivities.PredictTask;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.SignedResult;
import dev.assay.workflow.work.Calibration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a host computes for a request. Call it on the device. */
final class PredictionTasks {
    private static final Logger LOG = LoggerFactory.getLogger(PredictionTasks.class);

    private final Identity identity;
    private final Vault vault;
    private final Models models;
    private final PredictionCalibrator calibrator;
    private final Workspace workspace;
    private final Device device;

    PredictionTasks(
            Identity identity, Vault vault, Models models, Engines engines, Workspace workspace, Device device) {
        this.identity = identity;
        this.vault = vault;
        this.models = models;
        this.calibrator = new PredictionCalibrator(engines);
        this.workspace = workspace;
        this.device = device;
    }

    Calibration calibrate(Computation computation) {
        return calibrator.calibrate(computation);
    }

    SignedResult predict(PredictTask task) {
        if (!calibrator.has(task.computation(), task.profile())) {
            throw new IllegalStateException("its numeric profile is no longer the request's");
        }
        String place = "predicting " + task.part().place();
        device.show(new TaskProgress(Presence.State.DOWNLOADING, place, 0, 0));
        Predictor predictor = Predictor.fetch(
                vault,
                keyed -> workspace.weights(keyed, vault),
                Grant.open(vault, task.grant()),
                task.computation(),
                task.part(),
                task.seed());
        device.show(Presence.State.TRAINING);
        byte[] result;
        try (Model model = models.forPrediction(task.computation())) {
            result = predictor.run(
                    model, done -> device.show(new TaskProgress(Presence.State.TRAINING, place, done, 0)));
        }
        device.show(Presence.State.UPLOADING);
        Sealed upload = vault.seal(result, task.owner(), PartResult.PURPOSE);
        LOG.info("Predicted {}: {} rows", task.part().place(), task.part().rows());
        return SignedResult.sign(identity, task.request(), task.part(), new PartResult(Sha256.of(result), upload));
    }
}
