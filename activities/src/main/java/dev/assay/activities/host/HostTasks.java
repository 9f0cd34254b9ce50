package dev.assay.activities.host;

import dev.assay.activities.Heartbeat;
import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Grant;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.store.MeteredStore;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.inference.Readiness;
import dev.assay.workflow.inference.SignedResult;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Calibration;
import dev.assay.workflow.work.ShardRound;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a host does for a job. It trusts the owner, and keeps nothing between tasks that it cannot get again. */
public final class HostTasks implements HostActivities {
    private static final Logger LOG = LoggerFactory.getLogger(HostTasks.class);

    private final MeteredStore store;
    private final Vault vault;
    private final Calibrator calibrator;
    private final List<HostName> rivals;
    private final LeaseSlot slot;
    private final Workspace workspace;
    private final ShardTasks shards;
    private final PredictionTasks predictions;
    private final SiteTasks site;
    private final Device device;
    private long reportedBytes;
    private volatile @Nullable Sha256 profile;

    public HostTasks(
            Identity identity,
            MeteredStore store,
            Models models,
            Engines engines,
            List<HostName> rivals,
            LeaseSlot slot,
            Workspace workspace) {
        this.store = store;
        this.vault = new Vault(store, identity);
        this.calibrator = new Calibrator(engines);
        this.rivals = rivals;
        this.slot = slot;
        this.workspace = workspace;
        this.site = new SiteTasks(workspace.resident(), vault, engines);
        this.device = new Device(slot);
        this.shards = new ShardTasks(identity, vault, models, workspace, site, device);
        this.predictions = new PredictionTasks(identity, vault, models, engines, workspace, device);
    }

    public TaskProgress doing() {
        return device.doing();
    }

    /** Of the latest calibration. */
    public @Nullable Sha256 profile() {
        return profile;
    }

    @Override
    public Calibration calibrate(CalibrateTask task) {
        // A host that rejoins may be training under its old lease, and must not wait for the device to say what it
        // knows.
        Calibration calibration = calibrator
                .known(task.recipe())
                .filter(earlier -> device.isBusy())
                .orElseGet(() -> device.run(task.lease(), null, () -> calibrator.probe(task.recipe())));
        profile = calibration.profile();
        LOG.info("Calibrated: profile {}", calibration.profile().abbreviated());
        return calibration;
    }

    @Override
    public Trained train(TrainTask task) {
        return device.run(task.lease(), task.id(), () -> {
            Commitment commitment = shards.train(task, accept(task.work(), task.grant()));
            long received = unreportedBytes();
            LOG.info(
                    "Trained {} at {} rows/s: received {} bytes, sent {}",
                    task.work().place(),
                    Math.round(doing().rowsPerSecond()),
                    received,
                    commitment.upload().blob().size());
            return new Trained(commitment, received);
        });
    }

    @Override
    public Opened open(OpenTask task) {
        slot.opening(+1);
        try {
            return Heartbeat.during(heartbeat -> new Opened(task.boundaries().stream()
                    .map(boundary -> vault.seal(
                            List.of(workspace.shelf().load(task.id(), boundary)), task.owner(), Purpose.CHECKPOINT))
                    .toList()));
        } finally {
            slot.opening(-1);
        }
    }

    @Override
    public Replayed replay(ReplayTask task) {
        return device.run(task.lease(), task.id(), () -> {
            Replay replay = shards.replay(task, accept(task.work(), task.grant()));
            return new Replayed(replay, unreportedBytes());
        });
    }

    @Override
    public Surveyed survey(SurveyTask task) {
        return Heartbeat.during(heartbeat -> site.survey(task));
    }

    @Override
    public Scored score(ScoreTask task) {
        return device.run(task.lease(), task.id(), () -> {
            device.show(new TaskProgress(
                    Presence.State.VERIFYING, "scoring round " + task.id().round(), 0, 0));
            Grant grant = Grant.open(vault, task.grant());
            return site.score(task, grant, workspace.weights(grant.starts().get(0), vault), unreportedBytes());
        });
    }

    @Override
    public void callOff(CallOff task) {
        LOG.info("The job no longer needs {}", task.id().place());
        device.callOff(task.id());
    }

    @Override
    public Readiness calibratePrediction(CalibratePredictionTask task) {
        return new Readiness(device.run(task.lease(), null, () -> predictions.calibrate(task.computation())), rivals);
    }

    @Override
    public SignedResult predict(PredictTask task) {
        return device.run(task.lease(), null, () -> predictions.predict(task));
    }

    @Override
    public void release(Release release) {
        JobKey job = release.lease().job();
        LOG.info("Released by job {}: {}", Text.harmless(job.id()), Text.harmless(release.reason()));
        if (slot.release(release)) {
            workspace.forget(job);
        }
    }

    /** A host that was restarted with other numerics would sign results that look false, so it refuses instead. */
    private Grant accept(ShardRound work, Sealed grant) {
        if (work.recipe().resident() == null) {
            if (!calibrator.canRun(work)) {
                throw new IllegalStateException("its numeric profile is no longer the job's");
            }
            profile = work.profile();
        }
        device.show(new TaskProgress(Presence.State.DOWNLOADING, work.place(), 0, 0));
        return Grant.open(vault, grant);
    }

    /** A task that was called off has no answer, so what it fetched is told with the next. Call it on the device. */
    private long unreportedBytes() {
        long before = reportedBytes;
        reportedBytes = store.received();
        return reportedBytes - before;
    }
}
