package dev.assay.workflow.verification;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.work.TaskId;

/**
 * A trainer's signed sketches of the boundaries inside a shard-round. They steer the draw and convict nobody: false
 * ones only have all of the work replayed.
 *
 * @param table sealed to the owner, since sketches give away something of the weights
 */
public record Sketches(TaskId task, Sha256 seed, Sealed table, Signature signature) {
    public Sketches {
        requireNonNull(task, "task");
        requireNonNull(seed, "seed");
        requireNonNull(table, "table");
        requireNonNull(signature, "signature");
    }

    public static Sketches sign(Identity trainer, TaskId task, Sha256 seed, Sealed table) {
        return new Sketches(task, seed, table, trainer.sign(statement(task, seed, table)));
    }

    /** Returns only if the trainer signed this. */
    public void verify(PublicIdentity trainer) {
        trainer.verify(statement(task, seed, table), signature);
    }

    /** The most that a table takes in the store. */
    public static long largestTable(int segments) {
        return (segments + 1L) * 7_000;
    }

    private static Statement statement(TaskId task, Sha256 seed, Sealed table) {
        return task.statement("assay/sketches/1")
                .hash(seed)
                .hash(table.blob().sha256())
                .text(table.key().hex());
    }
}
