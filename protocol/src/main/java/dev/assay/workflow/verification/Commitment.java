package dev.assay.workflow.verification;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.work.TaskId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A trainer's signed word on every boundary of a shard-round, given before anyone knows which will be replayed.
 *
 * @param upload the end weights, sealed to the owner
 * @param state likewise the optimizer's state after the last segment, where the job keeps it
 */
public record Commitment(
        TaskId task,
        List<Boundary> boundaries,
        Sealed upload,
        Signature signature,
        @Nullable Sealed state) {
    public Commitment {
        requireNonNull(task, "task");
        boundaries = List.copyOf(boundaries);
        requireNonNull(upload, "upload");
        requireNonNull(signature, "signature");
    }

    public Commitment(TaskId task, List<Boundary> boundaries, Sealed upload, Signature signature) {
        this(task, boundaries, upload, signature, null);
    }

    public static Commitment sign(Identity trainer, TaskId task, List<Boundary> boundaries, Sealed upload) {
        return sign(trainer, task, boundaries, upload, null);
    }

    public static Commitment sign(
            Identity trainer, TaskId task, List<Boundary> boundaries, Sealed upload, @Nullable Sealed state) {
        return new Commitment(
                task, boundaries, upload, trainer.sign(statement(task, boundaries, upload, state)), state);
    }

    /** Returns only if the trainer signed this. */
    public void verify(PublicIdentity trainer) {
        trainer.verify(statement(task, boundaries, upload, state), signature);
    }

    /** What the owner signs to seed the draw. */
    public Statement drawStatement() {
        return Statement.of("assay/draw/1")
                .hash(statement(task, boundaries, upload, state).sha256());
    }

    public Boundary end() {
        return boundaries.get(boundaries.size() - 1);
    }

    private static Statement statement(TaskId task, List<Boundary> boundaries, Sealed upload, @Nullable Sealed state) {
        Statement statement = Boundary.addAll(task.statement("assay/commitment/1"), boundaries);
        for (Sealed named : state == null ? List.of(upload) : List.of(upload, state)) {
            statement
                    .text(named.blob().id())
                    .number(named.blob().size())
                    .hash(named.blob().sha256())
                    .text(named.key().hex());
        }
        return statement;
    }
}
