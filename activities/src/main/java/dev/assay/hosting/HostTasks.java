package dev.assay.hosting;

import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.inference.PredictionCalibrator;
import dev.assay.inference.Predictor;
import dev.assay.store.BadBlobException;
import dev.assay.store.MeteredStore;
import dev.assay.store.Vault;
import dev.assay.tensor.Checkpoints;
import dev.assay.tensor.Safetensors;
import dev.assay.training.Calibrator;
import dev.assay.training.Engines;
import dev.assay.training.Grant;
import dev.assay.training.Pulse;
import dev.assay.training.SegmentRunner;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.HostActivities;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.Readiness;
import dev.assay.workflow.inference.SignedResult;
import dev.assay.workflow.message.FailureType;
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
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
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
    private final ReentrantLock device = new ReentrantLock(true);
    private volatile Doing doing = Doing.NOTHING;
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
    }

    public Doing doing() {
        return doing;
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
                .filter(earlier -> device.isLocked())
                .orElseGet(() -> onDevice(task.lease(), () -> calibrator.probe(task.recipe())));
        profile = calibration.profile();
        LOG.info("Calibrated: profile {}", calibration.profile().abbreviated());
        return calibration;
    }

    @Override
    public Trained train(TrainTask task) {
        return onDevice(task.lease(), () -> {
            ShardRound work = task.work();
            long receivedBefore = store.received();
            Grant grant = accept(work, task.grant());
            Checkpoint start = runner.starts(List.of(work.whole()), grant).get(0);
            CheckpointShelf shelf = workspace.shelf();
            shelf.makeRoomFor(task.id());
            CheckpointShelf.Reached reached = shelf.recover(task.id(), start);
            List<SegmentRange> rest =
                    List.of(new SegmentRange(reached.boundaries().size(), work.segments()));
            LOG.info(
                    "Training {}{}",
                    work.place(),
                    reached.boundaries().isEmpty()
                            ? ""
                            : ", from the checkpoint at boundary " + rest.get(0).from());

            Runnable progress = track(Presence.State.TRAINING, work, rest);
            try (Model model = models.forTraining(work.recipe())) {
                SegmentRunner.Outcome outcome =
                        runner.run(model, work, rest, List.of(reached.state()), grant, (boundary, state) -> {
                            // No segment starts at the last boundary, so it is never opened.
                            if (boundary.index() < work.segments()) {
                                shelf.save(task.id(), boundary, state);
                            }
                            progress.run();
                            return true;
                        });
                doing = doing.then(Presence.State.UPLOADING);
                Sealed upload = vault.seal(
                        Safetensors.encode(outcome.end().weights()),
                        task.owner(),
                        task.id().uploadPurpose());
                List<Boundary> boundaries = Stream.of(
                                List.of(Checkpoints.boundary(0, start, 0)), reached.boundaries(), outcome.boundaries())
                        .flatMap(List::stream)
                        .toList();
                long received = store.received() - receivedBefore;
                LOG.info(
                        "Trained {} at {} rows/s: received {} bytes, sent {}",
                        work.place(),
                        Math.round(doing.rowsPerSecond()),
                        received,
                        upload.blob().size());
                return new Trained(Commitment.sign(identity, task.id(), boundaries, upload), received);
            }
        });
    }

    @Override
    public Opened open(OpenTask task) {
        slot.opening(+1);
        try {
            return Pulse.during(pulse -> new Opened(task.boundaries().stream()
                    .map(boundary ->
                            vault.seal(workspace.shelf().load(task.id(), boundary), task.owner(), Purpose.CHECKPOINT))
                    .toList()));
        } finally {
            slot.opening(-1);
        }
    }

    @Override
    public Replayed replay(ReplayTask task) {
        return onDevice(task.lease(), () -> {
            ShardRound work = task.work();
            long receivedBefore = store.received();
            Grant grant = accept(work, task.grant());
            List<Checkpoint> starts = runner.starts(task.ranges(), grant);
            LOG.info("Replaying {}", work.place());
            Runnable progress = track(Presence.State.VERIFYING, work, task.ranges());
            try (Model model = models.forReplay(work.recipe())) {
                List<Boundary> reached = runner.run(model, work, task.ranges(), starts, grant, (boundary, end) -> {
                            progress.run();
                            return true;
                        })
                        .boundaries();
                return new Replayed(Replay.sign(identity, task.id(), reached), store.received() - receivedBefore);
            }
        });
    }

    @Override
    public Readiness calibratePrediction(CalibratePredictionTask task) {
        return new Readiness(onDevice(task.lease(), () -> predictionCalibrator.calibrate(task.computation())), rivals);
    }

    @Override
    public SignedResult predict(PredictTask task) {
        return onDevice(task.lease(), () -> {
            if (!predictionCalibrator.has(task.computation(), task.profile())) {
                throw new IllegalStateException("its numeric profile is no longer the request's");
            }
            String place = "predicting " + task.part().place();
            doing = new Doing(Presence.State.DOWNLOADING, place, 0, 0);
            Predictor predictor = Predictor.fetch(
                    vault,
                    keyed -> workspace.weights(keyed, vault),
                    Grant.open(vault, task.grant()),
                    task.computation(),
                    task.part(),
                    task.seed());
            doing = doing.then(Presence.State.TRAINING);
            byte[] result;
            try (Model model = models.forPrediction(task.computation())) {
                result = predictor.run(model, done -> doing = new Doing(Presence.State.TRAINING, place, done, 0));
            }
            doing = doing.then(Presence.State.UPLOADING);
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
        if (!calibrator.canRun(work)) {
            throw new IllegalStateException("its numeric profile is no longer the job's");
        }
        profile = work.profile();
        doing = new Doing(Presence.State.DOWNLOADING, work.place(), 0, 0);
        return Grant.open(vault, grant);
    }

    /** Starts to show a task's progress. The caller runs the result at the end of each segment. */
    private Runnable track(Presence.State state, ShardRound work, List<SegmentRange> ranges) {
        long started = System.nanoTime();
        double segments =
                ranges.stream().mapToInt(range -> range.to() - range.from()).sum();
        double rows = (double) ranges.stream().mapToInt(work::stepsIn).sum()
                * work.recipe().batchShapes().get(0);
        doing = doing.then(state);
        return () -> {
            double done = Math.min(1, doing.done() + 1 / segments);
            doing = new Doing(state, work.place(), done, done * rows * 1e9 / (double) (System.nanoTime() - started));
        };
    }

    /** Runs a task under its lease, once any task that timed out before it has noticed and stopped. */
    private <T> T onDevice(Lease lease, Supplier<T> task) {
        return Pulse.during(pulse -> {
            slot.enter(lease, pulse);
            try {
                device.lockInterruptibly();
                try {
                    slot.awaitDevice();
                    return task.get();
                } finally {
                    doing = Doing.NOTHING;
                    device.unlock();
                }
            } catch (InterruptedException e) {
                throw new CancellationException("the task was stopped");
            } catch (ModelException | BadBlobException e) {
                throw FailureType.JOB_FAULT.failure(String.valueOf(e.getMessage()));
            } finally {
                slot.leave(pulse);
            }
        });
    }
}
