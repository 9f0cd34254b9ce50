package dev.assay.compute.owner;

import static dev.assay.compute.JobFailedException.Kind.WEIGHTS_LOST;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.compute.JobFailedException;
import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Grant;
import dev.assay.compute.model.SegmentRunner;
import dev.assay.crypto.Identity;
import dev.assay.dataset.ChunkCache;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.store.BadBlobException;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Ruling;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import java.util.List;
import java.util.concurrent.CancellationException;

/** The referee's replay. It reads from the store as a host does, so that it meets the same missing blobs. */
public final class RefereeReplay {
    private final Identity owner;
    private final Vault vault;
    private final CachedVault cached;
    private final Engines engines;
    private final Calibrator calibrator;
    private final Cache<TaskId, Boolean> calledOff =
            CacheBuilder.newBuilder().maximumSize(1_000).build();

    public RefereeReplay(Identity owner, Vault vault, CachedVault cached, Engines engines, Calibrator calibrator) {
        this.owner = owner;
        this.vault = vault;
        this.cached = cached;
        this.engines = engines;
        this.calibrator = calibrator;
    }

    /** Nobody reads that task's ruling any more, so it may end early. */
    public void callOff(TaskId task) {
        calledOff.put(task, true);
    }

    public Ruling rule(TaskId task, Assignment assignment, List<Boundary> claims) {
        ShardRound work = assignment.work();
        if (!calibrator.canRun(work)) {
            return Ruling.NO_REFEREE;
        }
        Grant grant = Grant.of(assignment, cached.manifest(assignment.dataset()), vault);

        List<Checkpoint> starts;
        try {
            starts = grant.fetchStarts(assignment.ranges(), vault, weights -> Safetensors.decode(vault.read(weights)));
        } catch (BadBlobException e) {
            if (assignment.needsNoOpening()) {
                throw WEIGHTS_LOST.because(e.getMessage());
            }
            return new Ruling(null, e.getMessage());
        }
        try (Model model = engines.open(work.recipe())) {
            SegmentRunner.Observer untilFalse = (boundary, state) -> calledOff.getIfPresent(task) == null
                    && (claims.isEmpty() || claims.get(boundary.index()).isBorneOutBy(boundary));
            SegmentRunner runner = new SegmentRunner(model, work, grant.rows(ChunkCache.streaming(vault)));
            List<Boundary> reached = runner.replay(assignment.ranges(), starts, assignment.sketchSeed(), untilFalse);
            return new Ruling(Replay.sign(owner, task, reached), null);
        } catch (ModelException e) {
            return new Ruling(null, "the model failed: " + Text.passage(e.getMessage()));
        } catch (BadBlobException e) {
            throw JobFailedException.dataLost(e);
        } catch (IllegalStateException e) {
            // An opened checkpoint can crash an engine. A replay from the round's start needs none.
            if (assignment.needsNoOpening() || e instanceof CancellationException) {
                throw e;
            }
            return new Ruling(null, "the engine failed: " + Text.harmless(e.getMessage()));
        }
    }
}
