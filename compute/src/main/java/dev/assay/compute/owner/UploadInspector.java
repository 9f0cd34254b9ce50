package dev.assay.compute.owner;

import dev.assay.compute.model.Upload;
import dev.assay.compute.sketch.Sketch;
import dev.assay.compute.sketch.SketchTable;
import dev.assay.compute.sketch.Sketcher;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Signature;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensors;
import dev.assay.store.BadBlobException;
import dev.assay.store.Vault;
import dev.assay.tensor.Checkpoints;
import dev.assay.tensor.Geometry;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.SegmentSizes;
import dev.assay.workflow.verification.Sketches;
import dev.assay.workflow.work.Coding;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds what a host uploaded against what it signed. */
public final class UploadInspector {

    private final Identity owner;
    private final Vault vault;
    private final CachedVault cached;

    public UploadInspector(Identity owner, Vault vault, CachedVault cached) {
        this.owner = owner;
        this.vault = vault;
        this.cached = cached;
    }

    public Inspection inspect(Commitment commitment, Weights start, @Nullable Coding coding) {
        Signature draw = owner.sign(commitment.drawStatement());
        Tensors before = cached.weights(start);
        Tensors after;
        Tensors state;
        try {
            after = cached.upload(commitment.task(), commitment.upload(), before, coding);
            state = state(commitment.task(), commitment.state());
        } catch (BadBlobException e) {
            return missing(commitment);
        } catch (CryptoException | IllegalArgumentException e) {
            return new Inspection(Inspection.Finding.BREACH, "it signed an upload that cannot be read", 0, draw);
        }
        if (!after.hasLayoutOf(before)) {
            return new Inspection(Inspection.Finding.BREACH, "its upload has not the model's tensors", 0, draw);
        }
        if (!Safetensors.sha256(after).equals(commitment.end().weights())) {
            return new Inspection(
                    Inspection.Finding.BREACH, "its upload is not the weights that it committed to", 0, draw);
        }
        if (commitment.state() != null) {
            List<Boundary> boundaries = commitment.boundaries();
            Tensors kept = cached.start(start, commitment.task().shard()).optimizer();
            if (!Safetensors.sha256(kept).equals(boundaries.get(0).optimizer())) {
                return new Inspection(
                        Inspection.Finding.BREACH, "it did not start from the shard's optimizer state", 0, draw);
            }
            if (!Safetensors.sha256(state)
                    .equals(boundaries
                            .get(boundaries.size() - (coding == null ? 1 : 2))
                            .optimizer())) {
                return new Inspection(
                        Inspection.Finding.BREACH,
                        "its upload is not the optimizer's state that it committed to",
                        0,
                        draw);
            }
        }
        return new Inspection(Inspection.Finding.SOUND, "", Geometry.distance(before, after), draw);
    }

    public Inspection missing(Commitment commitment) {
        return new Inspection(
                Inspection.Finding.MISSING,
                "its upload is missing or damaged",
                0,
                owner.sign(commitment.drawStatement()));
    }

    public boolean checkOpening(List<Sealed> checkpoints, List<Boundary> boundaries, Weights start) {
        return IntStream.range(0, boundaries.size()).allMatch(i -> {
            Boundary stated = boundaries.get(i);
            Checkpoint state = open(checkpoints.get(i), start);
            return state != null
                    && Checkpoints.boundary(stated.index(), state, stated.norm())
                            .equals(stated);
        });
    }

    /** The trainer signed both boundaries, so an encoding that does not follow from the weights convicts it. */
    public Inspection.Finding checkEncoding(
            Sealed endWeights, Boundary trained, Boundary encoded, ShardRound work, Weights start) {
        Checkpoint end = open(endWeights, start);
        if (end == null || !Safetensors.sha256(end.weights()).equals(trained.weights())) {
            return Inspection.Finding.MISSING;
        }
        return Upload.of(work, cached.weights(start), end.weights())
                        .boundaries()
                        .equals(List.of(encoded))
                ? Inspection.Finding.SOUND
                : Inspection.Finding.BREACH;
    }

    /** Missing unless the table can be read and is finite. The end is the upload, or with a codec the opened end weights. */
    public @Nullable SegmentSizes measureSegments(
            Sketches signed, ShardRound work, Weights start, Sealed end, @Nullable Sealed state) {
        if (signed.table().blob().size() > Sketches.largestTable(work.segments())) {
            return null;
        }
        Tensors first = cached.weights(start);
        Sketcher sketcher = new Sketcher(work, signed.seed());
        Checkpoint begun = cached.start(start, work.shard());
        List<Sketch> all = new ArrayList<>(List.of(sketcher.sketch(0, begun)));
        Tensors kept;
        try {
            all.addAll(SketchTable.decode(vault.read(signed.table(), Purpose.SKETCHES), work.segments()));
            Tensors last = work.recipe().coding() == null
                    ? cached.upload(signed.task(), end, first, null)
                    : Checkpoints.decode(vault.read(end, Purpose.CHECKPOINT)).weights();
            kept = state(signed.task(), state);
            all.add(sketcher.sketch(work.segments(), new Checkpoint(last, kept)));
        } catch (BadBlobException | CryptoException | IllegalArgumentException e) {
            return null;
        }
        return sketcher.measure(all)
                .map(sizes -> sizes.withReshaped(!kept.hasLayoutOf(begun.optimizer())))
                .orElse(null);
    }

    private Tensors state(TaskId task, @Nullable Sealed upload) {
        return upload == null ? Tensors.EMPTY : Safetensors.decode(vault.read(upload, task.statePurpose()));
    }

    /** Missing unless the blob is a checkpoint of this model. */
    private @Nullable Checkpoint open(Sealed checkpoint, Weights start) {
        Tensors layout = cached.weights(start);
        if (checkpoint.blob().size()
                > Lease.largestCheckpoint(start.sealed().blob().size())) {
            return null;
        }
        try {
            Checkpoint state = Checkpoints.decode(vault.read(checkpoint, Purpose.CHECKPOINT));
            return state.weights().hasLayoutOf(layout) ? state : null;
        } catch (BadBlobException | CryptoException | IllegalArgumentException e) {
            return null;
        }
    }
}
