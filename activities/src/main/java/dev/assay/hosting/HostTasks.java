package dev.assay.hosting;

import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.inference.PredictionCalibrator;
import dev.assay.inference.Predictor;
import dev.assay.site.SiteRows;
import dev.assay.store.MeteredStore;
import dev.assay.store.Vault;
import dev.assay.tensor.Checkpoints;
import dev.assay.training.Calibrator;
import dev.assay.training.Engines;
import dev.assay.training.Grant;
import dev.assay.training.Pulse;
import dev.assay.training.Rows;
import dev.assay.training.SegmentRunner;
import dev.assay.training.Upload;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.HostActivities;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.Readiness;
import dev.assay.workflow.inference.SignedResult;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Calibration;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a host does for a job. It trusts the owner, and keeps nothing between tasks that it cannot get again. */
public final class HostTasks implements HostActivities {
    private static final Logger LOG = LoggerFactory.getLogger(HostTasks.class);

    private final Identity identity;
    private final MeteredStore store;
    private final Vault vault;
    private final Models models;
    private final Calibrator calibrator;
    private final PredictionCalibrator predictionCalibrator;
    private final List<HostName> rivals;
    private final Slot slot;
    private final Workspace workspace;
    private final SegmentRunner runner;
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
            Slot slot,
            Workspace workspace) {
        this.identity = identity;
        this.store = store;
        this.vault = new Vault(store, identity);
        this.models = models;
        this.calibrator = new Calibrator(engines);
        this.predictionCalibrator = new PredictionCalibrator(engines);
        this.rivals = rivals;
        this.slot = slot;
        this.workspace = workspace;
        this.runner = new SegmentRunner(vault, workspace.chunks());
        this.site = new SiteTasks(workspace.resident(), vault, engines);
        this.device = new Device(slot);
    }

    public Doing doing() {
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
            ShardRound work = task.work();
            Grant grant = accept(work, task.grant());
            Checkpoint start = starts(List.of(work.whole()), grant).get(0);
            SegmentRunner.Outcome outcome = train(
                    task,
                    start,
                    work.recipe().resident() == null
                            ? runner.rows(grant)
                            : site.rows(work.recipe(), grant, SiteRows.Part.TRAIN));
            device.show(Presence.State.UPLOADING);
            Upload upload = Upload.of(work, start.weights(), outcome.end().weights());
            Sealed sealed = vault.seal(upload.bytes(), task.owner(), task.id().uploadPurpose());
            List<Boundary> boundaries = Stream.of(
                            List.of(Checkpoints.boundary(0, start, 0)), outcome.boundaries(), upload.boundaries())
                    .flatMap(List::stream)
                    .toList();
            long received = unreportedBytes();
            LOG.info(
                    "Trained {} at {} rows/s: received {} bytes, sent {}",
                    work.place(),
                    Math.round(doing().rowsPerSecond()),
                    received,
                    sealed.blob().size());
            return new Trained(Commitment.sign(identity, task.id(), boundaries, sealed), received);
        });
    }

    /** Runs all segments, or those that a restart has left. */
    private SegmentRunner.Outcome train(TrainTask task, Checkpoint start, Rows rows) {
        ShardRound work = task.work();
        CheckpointShelf shelf = workspace.shelf();
        shelf.makeRoomFor(task.id(), task.oldestOpenRound());
        CheckpointShelf.Reached reached = shelf.recover(task.id(), start);
        List<SegmentRange> rest = List.of(new SegmentRange(reached.boundaries().size(), work.segments()));
        LOG.info(
                "Training {}{}",
                work.place(),
                reached.boundaries().isEmpty()
                        ? ""
                        : ", from the checkpoint at boundary " + rest.get(0).from());
        Runnable progress = track(Presence.State.TRAINING, work, rest);
        try (Model model = models.forTraining(work.recipe())) {
            SegmentRunner.Outcome outcome =
                    runner.run(model, work, rest, List.of(reached.state()), rows, (boundary, state) -> {
                        // No segment starts at the last boundary, so it is opened only to check an encoding, which
                        // takes the weights alone.
                        if (boundary.index() < work.lastBoundary()) {
                            shelf.save(
                                    task.id(),
                                    boundary,
                                    boundary.index() < work.segments() ? state : Checkpoint.fresh(state.weights()));
                        }
                        progress.run();
                        return true;
                    });
            return new SegmentRunner.Outcome(
                    Stream.concat(reached.boundaries().stream(), outcome.boundaries().stream())
                            .toList(),
                    outcome.end());
        }
    }

    @Override
    public Opened open(OpenTask task) {
        slot.opening(+1);
        try {
            return Pulse.during(pulse -> new Opened(task.boundaries().stream()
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
            ShardRound work = task.work();
            Grant grant = accept(work, task.grant());
            List<Checkpoint> starts = starts(task.ranges(), grant);
            LOG.info("Replaying {}", work.place());
            Runnable progress = track(Presence.State.VERIFYING, work, task.ranges());
            try (Model model = models.forReplay(work.recipe())) {
                List<Boundary> reached = runner.replay(model, work, task.ranges(), starts, grant, (boundary, end) -> {
                    progress.run();
                    return true;
                });
                return new Replayed(Replay.sign(identity, task.id(), reached), unreportedBytes());
            }
        });
    }

    @Override
    public Surveyed survey(SurveyTask task) {
        return Pulse.during(pulse -> site.survey(task));
    }

    @Override
    public Scored score(ScoreTask task) {
        return device.run(task.lease(), task.id(), () -> {
            device.show(new Doing(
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
        return new Readiness(
                device.run(task.lease(), null, () -> predictionCalibrator.calibrate(task.computation())), rivals);
    }

    @Override
    public SignedResult predict(PredictTask task) {
        return device.run(task.lease(), null, () -> {
            if (!predictionCalibrator.has(task.computation(), task.profile())) {
                throw new IllegalStateException("its numeric profile is no longer the request's");
            }
            String place = "predicting " + task.part().place();
            device.show(new Doing(Presence.State.DOWNLOADING, place, 0, 0));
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
                result = predictor.run(model, done -> device.show(new Doing(Presence.State.TRAINING, place, done, 0)));
            }
            device.show(Presence.State.UPLOADING);
            Sealed upload = vault.seal(result, task.owner(), PartResult.PURPOSE);
            LOG.info("Predicted {}: {} rows", task.part().place(), task.part().rows());
            return SignedResult.sign(identity, task.request(), task.part(), new PartResult(Sha256.of(result), upload));
        });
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
        if (work.recipe().resident() == null && !calibrator.canRun(work)) {
            throw new IllegalStateException("its numeric profile is no longer the job's");
        }
        if (work.recipe().resident() == null) {
            profile = work.profile();
        }
        device.show(new Doing(Presence.State.DOWNLOADING, work.place(), 0, 0));
        return Grant.open(vault, grant);
    }

    private List<Checkpoint> starts(List<SegmentRange> ranges, Grant grant) {
        return runner.starts(ranges, grant, weights -> workspace.weights(weights, vault));
    }

    /** A task that was called off has no answer, so what it fetched is told with the next. Call it on the device. */
    private long unreportedBytes() {
        long before = reportedBytes;
        reportedBytes = store.received();
        return reportedBytes - before;
    }

    /** Starts to show a task's progress. The caller runs the result at the end of each segment. */
    private Runnable track(Presence.State state, ShardRound work, List<SegmentRange> ranges) {
        long started = System.nanoTime();
        double segments =
                ranges.stream().mapToInt(range -> range.to() - range.from()).sum();
        double rows = (double) ranges.stream().mapToInt(work::stepsIn).sum()
                * work.recipe().batchShapes().get(0);
        device.show(state);
        return () -> {
            double done = Math.min(1, doing().done() + 1 / segments);
            device.show(
                    new Doing(state, work.place(), done, done * rows * 1e9 / (double) (System.nanoTime() - started)));
        };
    }
}
