package dev.assay.activities.host;

import dev.assay.compute.model.Grant;
import dev.assay.compute.model.Rows;
import dev.assay.compute.model.SegmentRunner;
import dev.assay.compute.model.Upload;
import dev.assay.crypto.Identity;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.site.SiteRows;
import dev.assay.store.Vault;
import dev.assay.tensor.Checkpoints;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Trains a shard-round, or replays segments of another host's, and signs what comes out. Call it on the device. */
final class ShardTasks {
    private static final Logger LOG = LoggerFactory.getLogger(ShardTasks.class);

    private final Identity identity;
    private final Vault vault;
    private final Models models;
    private final Workspace workspace;
    private final SiteTasks site;
    private final Device device;
    private final SegmentRunner runner;

    ShardTasks(Identity identity, Vault vault, Models models, Workspace workspace, SiteTasks site, Device device) {
        this.identity = identity;
        this.vault = vault;
        this.models = models;
        this.workspace = workspace;
        this.site = site;
        this.device = device;
        this.runner = new SegmentRunner(vault, workspace.chunks());
    }

    Commitment train(TrainTask task, Grant grant) {
        ShardRound work = task.work();
        Checkpoint start = starts(List.of(work.whole()), grant).get(0);
        SegmentRunner.Outcome outcome = runRest(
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
        return Commitment.sign(identity, task.id(), boundaries, sealed);
    }

    Replay replay(ReplayTask task, Grant grant) {
        ShardRound work = task.work();
        List<Checkpoint> starts = starts(task.ranges(), grant);
        LOG.info("Replaying {}", work.place());
        Runnable progress = device.track(Presence.State.VERIFYING, work, task.ranges());
        try (Model model = models.forReplay(work.recipe())) {
            List<Boundary> reached = runner.replay(model, work, task.ranges(), starts, grant, (boundary, end) -> {
                progress.run();
                return true;
            });
            return Replay.sign(identity, task.id(), reached);
        }
    }

    /** Runs all segments, or those that a restart has left. */
    private SegmentRunner.Outcome runRest(TrainTask task, Checkpoint start, Rows rows) {
        ShardRound work = task.work();
        CheckpointFolder shelf = workspace.shelf();
        shelf.makeRoomFor(task.id(), task.oldestOpenRound());
        CheckpointFolder.Reached reached = shelf.recover(task.id(), start);
        List<SegmentRange> rest = List.of(new SegmentRange(reached.boundaries().size(), work.segments()));
        LOG.info(
                "Training {}{}",
                work.place(),
                reached.boundaries().isEmpty()
                        ? ""
                        : ", from the checkpoint at boundary " + rest.get(0).from());
        Runnable progress = device.track(Presence.State.TRAINING, work, rest);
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

    private List<Checkpoint> starts(List<SegmentRange> ranges, Grant grant) {
        return runner.starts(ranges, grant, weights -> workspace.weights(weights, vault));
    }
}
