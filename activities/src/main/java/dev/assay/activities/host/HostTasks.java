package dev.assay.activities.host;

import static java.util.Objects.requireNonNull;

import dev.assay.activities.Heartbeat;
import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Grant;
import dev.assay.compute.model.ModelFolders;
import dev.assay.compute.model.Predictor;
import dev.assay.compute.model.Rows;
import dev.assay.compute.model.SegmentRunner;
import dev.assay.compute.model.Upload;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.HostActivities.PredictTask;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.store.MeteredStore;
import dev.assay.store.Vault;
import dev.assay.tensor.Checkpoints;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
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
import dev.assay.workflow.work.LinkSpeed;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a host does for a job. It trusts the owner, and keeps nothing between tasks that it cannot get again. */
public final class HostTasks implements HostActivities {
    private static final Logger LOG = LoggerFactory.getLogger(HostTasks.class);

    private final Identity identity;
    private final Models models;
    private final MeteredStore store;
    private final Vault vault;
    private final Calibrator calibrator;
    private final List<HostName> rivals;
    private final LeaseSlot slot;
    private final Workspace workspace;
    private final SiteTasks site;
    private final OpeningTasks openings;
    private final Device device;
    private final Supplier<Optional<LinkSpeed>> link;
    private final FileTasks files;
    private final ModelFolders folders;
    private long reportedBytes;
    private volatile @Nullable Sha256 profile;

    /** What segments run on: the rows, and the state that each range starts from. */
    private record Inputs(Rows rows, List<Checkpoint> starts) {}

    public HostTasks(
            Identity identity,
            MeteredStore store,
            Models models,
            Engines engines,
            List<HostName> rivals,
            LeaseSlot slot,
            Workspace workspace,
            Supplier<Optional<LinkSpeed>> link) {
        this.link = link;
        this.identity = identity;
        this.models = models;
        this.store = store;
        this.vault = new Vault(store, identity);
        this.calibrator = new Calibrator(engines);
        this.rivals = rivals;
        this.slot = slot;
        this.workspace = workspace;
        this.site = new SiteTasks(workspace.resident(), vault, engines);
        this.openings = new OpeningTasks(identity, vault, slot, workspace.checkpoints());
        this.device = new Device(slot);
        this.files = new FileTasks(engines, vault, device);
        this.folders = engines.folders();
    }

    public TaskProgress progress() {
        return device.progress();
    }

    /** Of the latest calibration. */
    public @Nullable Sha256 profile() {
        return profile;
    }

    @Override
    public Provisioned provision(ProvisionTask task) {
        // As with a calibration, a host that rejoins must not wait for the device.
        return device.isBusy() && folders.has(task.definition())
                ? Heartbeat.during(heartbeat -> files.provision(task))
                : device.run(task.lease(), null, () -> files.provision(task));
    }

    @Override
    public Calibration calibrate(CalibrateTask task) {
        // A host that rejoins may be training under its old lease, and must not wait to say what it knows.
        Calibration calibration = calibrator
                .known(task.recipe())
                .filter(earlier -> device.isBusy())
                .orElseGet(() -> device.run(task.lease(), null, () -> calibrator.probe(task.recipe())));
        profile = calibration.profile();
        LOG.info("Calibrated: profile {}", calibration.profile().abbreviated());
        return task.link() == null
                ? calibration
                : calibration.over(Heartbeat.during(heartbeat -> link.get()).orElse(null));
    }

    @Override
    public Trained train(TrainTask task) {
        return device.run(task.lease(), task.id(), () -> {
            Commitment commitment = trainShard(task);
            long received = unreportedBytes();
            LOG.info(
                    "Trained {} at {} rows/s: received {} bytes, sent {}",
                    task.work().place(),
                    Math.round(progress().rowsPerSecond()),
                    received,
                    commitment.upload().blob().size());
            return new Trained(commitment, received);
        });
    }

    @Override
    public Sketched sketch(SketchTask task) {
        return openings.sketch(task);
    }

    @Override
    public Opened open(OpenTask task) {
        return openings.open(task);
    }

    @Override
    public Replayed replay(ReplayTask task) {
        return device.run(task.lease(), task.id(), () -> replaySegments(task));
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
            files.fetch(task.recipe().model().definition(), grant);
            return site.score(
                    task, grant, workspace.weights(grant.starts().get(0), grant.change(), vault), unreportedBytes());
        });
    }

    @Override
    public void callOff(CallOff task) {
        LOG.info("The job no longer needs {}", task.id().place());
        device.callOff(task.id());
    }

    @Override
    public Readiness calibratePrediction(CalibratePredictionTask task) {
        return new Readiness(device.run(task.lease(), null, () -> calibrator.calibrate(task.computation())), rivals);
    }

    @Override
    public SignedResult predict(PredictTask task) {
        return device.run(task.lease(), null, () -> predictPart(task));
    }

    @Override
    public void release(Release release) {
        JobKey job = release.lease().job();
        LOG.info("Released by job {}: {}", Text.harmless(job.id()), Text.harmless(release.reason()));
        if (slot.release(release)) {
            workspace.forget(job);
        }
    }

    private Commitment trainShard(TrainTask task) {
        ShardRound work = task.work();
        Inputs inputs = fetch(task.id().job(), work, List.of(work.whole()), task.grant());
        Checkpoint start = inputs.starts.get(0);
        SegmentRunner.Outcome outcome = runRest(task, start, inputs.rows);
        device.show(Presence.State.UPLOADING);
        Upload upload = Upload.of(work, start.weights(), outcome.end().weights());
        Sealed sealed = vault.seal(upload.bytes(), task.owner(), task.id().uploadPurpose());
        List<Boundary> boundaries = new ArrayList<>(List.of(Checkpoints.boundary(0, start, 0)));
        boundaries.addAll(outcome.boundaries());
        boundaries.addAll(upload.boundaries());
        Sealed state = work.keepsState()
                ? vault.seal(
                        Safetensors.parts(outcome.end().optimizer()),
                        task.owner(),
                        task.id().statePurpose())
                : null;
        if (state != null) {
            workspace.uploaded(state, outcome.end().optimizer());
        }
        return Commitment.sign(identity, task.id(), boundaries, sealed, state);
    }

    /** Runs all segments, or those that a restart has left. */
    private SegmentRunner.Outcome runRest(TrainTask task, Checkpoint start, Rows rows) {
        ShardRound work = task.work();
        KeptCheckpoints checkpoints = workspace.checkpoints();
        CheckpointFolder.Reached reached = checkpoints.begin(task.id(), task.oldestOpenRound(), start);
        List<SegmentRange> rest = List.of(new SegmentRange(reached.boundaries().size(), work.segments()));
        LOG.info(
                "Training {}{}",
                work.place(),
                reached.boundaries().isEmpty()
                        ? ""
                        : ", from the checkpoint at boundary " + rest.get(0).from());
        Runnable progress = device.track(Presence.State.TRAINING, work, rest);
        try (Model model = models.forTraining(work)) {
            SegmentRunner runner = new SegmentRunner(model, work, rows);
            StepLine steps = new StepLine(work);
            SegmentRunner.Outcome outcome = runner.run(rest, List.of(reached.state()), (boundary, state) -> {
                // No segment starts at the last boundary, so it is opened only to check an encoding, which
                // takes the weights alone.
                if (boundary.index() < work.lastBoundary()) {
                    checkpoints.save(
                            task.id(),
                            boundary,
                            boundary.index() < work.segments() || work.keepsState()
                                    ? state
                                    : Checkpoint.fresh(state.weights()));
                }
                progress.run();
                device.show(device.progress().saying(steps.after(boundary.index(), model.lastSegment())));
                return true;
            });
            return new SegmentRunner.Outcome(
                    Stream.concat(reached.boundaries().stream(), outcome.boundaries().stream())
                            .toList(),
                    outcome.end());
        }
    }

    private Replayed replaySegments(ReplayTask task) {
        ShardRound work = task.work();
        Inputs inputs = fetch(task.id().job(), work, task.ranges(), task.grant());
        LOG.info("Replaying {}", work.place());
        Runnable progress = device.track(Presence.State.VERIFYING, work, task.ranges());
        try (Model model = models.forReplay(work)) {
            SegmentRunner runner = new SegmentRunner(model, work, inputs.rows);
            List<Sealed> opened = new ArrayList<>();
            List<Boundary> reached = runner.replay(task.ranges(), inputs.starts, task.sketchSeed(), (boundary, end) -> {
                if (task.boundaries() != null && task.boundaries().contains(boundary.index())) {
                    opened.add(vault.seal(Checkpoints.parts(end), requireNonNull(task.owner()), Purpose.CHECKPOINT));
                }
                progress.run();
                return true;
            });
            return new Replayed(
                    Replay.sign(identity, task.id(), reached), unreportedBytes(), opened.isEmpty() ? null : opened);
        }
    }

    private Inputs fetch(JobKey job, ShardRound work, List<SegmentRange> ranges, Sealed sealed) {
        device.show(new TaskProgress(Presence.State.DOWNLOADING, work.place(), 0, 0));
        Grant grant = Grant.open(vault, sealed);
        files.fetch(work.recipe().model().definition(), grant);
        Rows rows = work.recipe().resident() == null
                ? packedRows(work, grant)
                : site.trainingRows(job, work.recipe(), grant);
        return new Inputs(
                rows,
                grant.fetchStarts(
                        ranges,
                        vault,
                        keyed -> keyed.equals(grant.state())
                                ? workspace.state(keyed, vault)
                                : workspace.weights(keyed, grant.change(), vault)));
    }

    /**
     * Work on packed rows is replayed. A host that was restarted with other numerics would sign results that look false,
     * so it refuses instead.
     */
    private Rows packedRows(ShardRound work, Grant grant) {
        if (!calibrator.canRun(work)) {
            throw new IllegalStateException("its numeric profile is no longer the job's");
        }
        profile = work.profile();
        return grant.rows(workspace.chunks());
    }

    private SignedResult predictPart(PredictTask task) {
        Grant grant = Grant.open(vault, task.grant());
        files.fetch(task.computation().model().definition(), grant);
        if (!calibrator.canRun(task.computation(), task.profile())) {
            throw new IllegalStateException("its numeric profile is no longer the request's");
        }
        String place = "predicting " + task.part().place();
        device.show(new TaskProgress(Presence.State.DOWNLOADING, place, 0, 0));
        Predictor predictor = Predictor.fetch(
                vault,
                keyed -> workspace.weights(keyed, null, vault),
                grant,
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

    /** A task that was called off has no answer, so what it fetched is told with the next. Call it on the device. */
    private long unreportedBytes() {
        long before = reportedBytes;
        reportedBytes = store.received();
        return reportedBytes - before;
    }
}
