package dev.assay.workflow.verification;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.work.TaskId;
import java.util.List;

/**
 * A trainer's signed word on every boundary of a shard-round, given before anyone knows which will be replayed.
 *
 * @param upload the end weights, sealed to the owner
 */
public record Commitment(TaskId task, List<Boundary> boundaries, Sealed upload, Signature signature) {
    public Commitment {
        requireNonNull(task, "task");
        boundaries = List.copyOf(boundaries);
        requireNonNull(upload, "upload");
        requireNonNull(signature, "signature");
    }

    public static Commitment sign(Identity trainer, TaskId task, List<Boundary> boundaries, Sealed upload) {
        return new Commitment(task, boundaries, upload, trainer.sign(statement(task, boundaries, upload)));
    }

    /** Returns only if the trainer signed this. */
    public void verify(PublicIdentity trainer) {
        trainer.verify(statement(task, boundaries, upload), signature);
    }

    /** What the owner signs to seed the draw. */
    public Statement drawStatement() {
        return Statement.of("assay/draw/1")
                .hash(statement(task, boundaries, upload).sha256());
    }

    public Boundary end() {
        return boundaries.get(boundaries.size() - 1);
    }

    private static Statement statement(TaskId task, List<Boundary> boundaries, Sealed upload) {
        return Boundary.addAll(task.statement("assay/commitment/1"), boundaries)
                .text(upload.blob().id())
                .number(upload.blob().size())
                .hash(upload.blob().sha256())
                .text(upload.key().hex());
    }
}
