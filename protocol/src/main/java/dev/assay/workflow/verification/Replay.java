package dev.assay.workflow.verification;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.workflow.work.TaskId;
import java.util.List;

/** The boundaries that a verifier or the referee reached, signed. */
public record Replay(TaskId task, List<Boundary> boundaries, Signature signature) {
    public Replay {
        requireNonNull(task, "task");
        boundaries = List.copyOf(boundaries);
        requireNonNull(signature, "signature");
    }

    public static Replay sign(Identity signer, TaskId task, List<Boundary> boundaries) {
        return new Replay(task, boundaries, signer.sign(statement(task, boundaries)));
    }

    /** Returns only if the signer signed this. */
    public void verify(PublicIdentity signer) {
        signer.verify(statement(task, boundaries), signature);
    }

    private static Statement statement(TaskId task, List<Boundary> boundaries) {
        return Boundary.addAll(task.statement("assay/replay/1"), boundaries);
    }
}
