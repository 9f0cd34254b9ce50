package dev.assay.e2e.cluster;

import dev.assay.crypto.Identity;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.workflow.inference.Readiness;
import dev.assay.workflow.inference.SignedResult;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.work.Calibration;

/** An honest host, for a test to override one task of. */
public class Forwarding implements HostActivities {
    private final HostActivities honest;

    public Forwarding(HostActivities honest) {
        this.honest = honest;
    }

    @Override
    public Calibration calibrate(CalibrateTask task) {
        return honest.calibrate(task);
    }

    @Override
    public Provisioned provision(ProvisionTask task) {
        return honest.provision(task);
    }

    @Override
    public Trained train(TrainTask task) {
        return honest.train(task);
    }

    @Override
    public Sketched sketch(SketchTask task) {
        return honest.sketch(task);
    }

    @Override
    public Opened open(OpenTask task) {
        return honest.open(task);
    }

    @Override
    public Replayed replay(ReplayTask task) {
        return honest.replay(task);
    }

    @Override
    public Readiness calibratePrediction(CalibratePredictionTask task) {
        return honest.calibratePrediction(task);
    }

    @Override
    public SignedResult predict(PredictTask task) {
        return honest.predict(task);
    }

    @Override
    public Surveyed survey(SurveyTask task) {
        return honest.survey(task);
    }

    @Override
    public Scored score(ScoreTask task) {
        return honest.score(task);
    }

    @Override
    public void callOff(CallOff task) {
        honest.callOff(task);
    }

    @Override
    public void release(Release release) {
        honest.release(release);
    }

    /** A host that rewrites each of its commitments. */
    public static TestCluster.Tampering rewriting(Rewrite rewrite) {
        return (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                return new Trained(rewrite.apply(task, super.train(task).commitment(), identity), 0);
            }
        };
    }

    public interface Rewrite {
        Commitment apply(TrainTask task, Commitment commitment, Identity identity);
    }
}
