package dev.assay.hosting;

import dev.assay.crypto.Identity;
import dev.assay.dataset.ChunkCache;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.store.BadBlobException;
import dev.assay.store.BlobStore;
import dev.assay.store.Vault;
import dev.assay.tensor.Checkpoints;
import dev.assay.tensor.Safetensors;
import dev.assay.training.Calibrator;
import dev.assay.training.Grant;
import dev.assay.training.Pulse;
import dev.assay.training.SegmentRunner;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.HostActivities;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.FailureType;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Calibration;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a host does for a job. It trusts the owner, and keeps nothing between tasks that it cannot get again. */
public final class HostTasks implements HostActivities {
    private static final Logger LOG = LoggerFactory.getLogger(HostTasks.class);

    private final Identity identity;
    private final Vault vault;
    private final Models models;
    private final Calibrator calibrator;
    private final Slot slot;
    private final CheckpointShelf shelf;
    private final ChunkCache chunks;
    private final SegmentRunner runner;
    private final ReentrantLock device = new ReentrantLock(true);
    private volatile Presence.State state = Presence.State.IDLE;

    public HostTasks(
            Identity identity,
            BlobStore store,
            Models models,
            Calibrator calibrator,
            Slot slot,
            CheckpointShelf shelf) {
        this.identity = identity;
        this.vault = new Vault(store, identity);
        this.models = models;
        this.calibrator = calibrator;
        this.slot = slot;
        this.shelf = shelf;
        this.chunks = new ChunkCache(vault);
        this.runner = new SegmentRunner(vault, chunks);
    }

    public Presence.State state() {
        return state;
    }

    @Override
    public Calibration calibrate(CalibrateTask task) {
        // A host that rejoins may be training under its old lease, and must not wait for the device to say what it
        // knows.
        return calibrator
                .known(task.recipe())
                .orElseGet(() -> onDevice(task.lease(), () -> calibrator.calibrate(task.recipe())));
    }

    @Override
    public Trained train(TrainTask task) {
        return onDevice(task.lease(), () -> {
            ShardRound work = task.work();
            long fetchedBefore = chunks.fetchedBytes();
            Grant grant = accept(work, task.grant());
            List<SegmentRange> whole = List.of(work.whole());
            List<Checkpoint> starts = runner.starts(whole, grant);
            shelf.makeRoomFor(task.id());

            state = Presence.State.TRAINING;
            LOG.info("Training {}", work.place());
            List<Boundary> boundaries = new ArrayList<>(List.of(Checkpoints.boundary(0, starts.get(0), 0)));
            try (Model model = models.forTraining(work.recipe())) {
                SegmentRunner.Outcome outcome = runner.run(model, work, whole, starts, grant, (boundary, reached) -> {
                    // No segment starts at the last boundary, so it is never opened.
                    if (boundary.index() < work.segments()) {
                        shelf.save(task.id(), boundary.index(), reached);
                    }
                    return true;
                });
                boundaries.addAll(outcome.boundaries());

                state = Presence.State.UPLOADING;
                byte[] weights = Safetensors.encode(outcome.end().weights());
                Sealed upload = vault.seal(weights, task.owner(), task.id().uploadPurpose());
                Commitment commitment = Commitment.sign(identity, task.id(), boundaries, upload);
                return new Trained(commitment, fetchedSince(fetchedBefore, grant, task.grant()));
            }
        });
    }

    @Override
    public Opened open(OpenTask task) {
        return Pulse.during(pulse -> new Opened(task.boundaries().stream()
                .map(boundary -> vault.seal(shelf.load(task.id(), boundary), task.owner(), Purpose.CHECKPOINT))
                .toList()));
    }

    @Override
    public Replayed replay(ReplayTask task) {
        return onDevice(task.lease(), () -> {
            ShardRound work = task.work();
            long fetchedBefore = chunks.fetchedBytes();
            Grant grant = accept(work, task.grant());
            List<Checkpoint> starts = runner.starts(task.ranges(), grant);

            state = Presence.State.VERIFYING;
            LOG.info("Replaying {}", work.place());
            try (Model model = models.forReplay(work.recipe())) {
                List<Boundary> reached = runner.run(model, work, task.ranges(), starts, grant, (boundary, end) -> true)
                        .boundaries();
                return new Replayed(
                        Replay.sign(identity, task.id(), reached), fetchedSince(fetchedBefore, grant, task.grant()));
            }
        });
    }

    @Override
    public void release(Release release) {
        JobKey job = release.lease().job();
        LOG.info("Released by job {}: {}", Text.harmless(job.id()), Text.harmless(release.reason()));
        if (slot.release(release)) {
            chunks.clear();
            shelf.forget(job);
        }
    }

    /** A host that was restarted with other numerics would sign results that look false, so it refuses instead. */
    private Grant accept(ShardRound work, Sealed grant) {
        if (!calibrator.canRun(work)) {
            throw new IllegalStateException("its numeric profile is no longer the job's");
        }
        state = Presence.State.DOWNLOADING;
        return Grant.open(vault, grant);
    }

    private long fetchedSince(long before, Grant grant, Sealed sealed) {
        return chunks.fetchedBytes()
                - before
                + grant.startBytes()
                + sealed.blob().size();
    }

    /** Runs a task under its lease, once any task that timed out before it has noticed and stopped. */
    private <T> T onDevice(Lease lease, Supplier<T> task) {
        return Pulse.during(pulse -> {
            slot.enter(lease, pulse);
            try {
                device.lockInterruptibly();
                try {
                    return task.get();
                } finally {
                    state = Presence.State.IDLE;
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
