package dev.assay.workflow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.crypto.WrappedKey;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.TaskId;
import java.util.List;
import java.util.stream.IntStream;

/** Well-formed values for tests in which their content does not matter. */
public final class Examples {
    public static final JobKey JOB = new JobKey("job", "run-1");
    public static final TaskId TASK = new TaskId(JOB, 3, 1, 7);
    public static final Sealed UPLOAD = sealed(100);

    private Examples() {}

    public static Sha256 hash(String text) {
        return Sha256.of(text.getBytes(UTF_8));
    }

    public static Sealed sealed(long size) {
        return new Sealed(new BlobRef("a".repeat(32), size, hash("upload")), new WrappedKey("c".repeat(160)));
    }

    /** Boundaries from 0 on, with these norms. */
    public static List<Boundary> boundaries(double... norms) {
        return IntStream.range(0, norms.length)
                .mapToObj(index -> new Boundary(index, hash("w" + index), hash("o" + index), norms[index]))
                .toList();
    }

    /** A commitment for the rules that do not look at the signature. */
    public static Commitment commitment(List<Boundary> boundaries) {
        return new Commitment(TASK, boundaries, UPLOAD, new Signature("0".repeat(128)));
    }

    /** A replay for the rules that do not look at the signature. */
    public static Replay replay(List<Boundary> boundaries) {
        return new Replay(TASK, boundaries, new Signature("0".repeat(128)));
    }
}
