package dev.assay.workflow.job;

import dev.assay.executor.FileExecutor;
import dev.assay.executor.memory.Memory;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.verification.LieBound;
import java.util.Collections;

/** How finely a job's shard-rounds are cut, and how much of them is expected to be replayed. No bit depends on it. */
public final class Segments {
    // Beyond this, the draws add more to a history than they take from the bound.
    private static final int MOST = 160;
    private static final int FOR_EACH_CHECK = 10;
    private static final double SHARE_OF_TRAINING = 0.1;

    // Fixed figures, so that a job is cut alike however busy its machines are.
    private static final double CPU_FLOPS = 50e9;
    private static final double GPU_FLOPS = 5e12;
    private static final double SECONDS_PER_SEGMENT = 0.002;
    // Each checkpoint is hashed, written and sketched, and one in ten goes to the owner and on to a verifier.
    private static final double CHECKPOINT_BYTES_PER_SECOND = 150e6;

    // An adapter is chosen to spare the link. With this for its openings, a round of two shards moves under a tenth.
    private static final double SHARE_OF_BASE = 1.0 / 23;

    private Segments() {}

    /** The job with numbers for whatever is {@code auto}. */
    public static JobSpec resolve(JobSpec job, Plan plan) {
        Verify verify = job.verify();
        if (verify.segments() != Verify.AUTO) {
            return job;
        }
        int affordable = verify.mode() == Verify.Mode.SAMPLE
                ? Math.min(affordable(job, plan), movable(job, plan)) / FOR_EACH_CHECK * FOR_EACH_CHECK
                : 0;
        int segments = Math.max(affordable, Math.max(Verify.FEWEST_SEGMENTS, verify.checks()));
        return job.with(
                verify.with(segments, verify.checks() == Verify.AUTO ? segments / FOR_EACH_CHECK : verify.checks()));
    }

    /** Throws {@link InvalidJobException} if a host could not read back the checkpoints that it would have to open. */
    public static void requireReadable(JobSpec job, long parameters) {
        long bytes = parameters
                * Float.BYTES
                * (1 + RoundTime.statesPerWeight(job.training().optimizer()));
        if (job.verify().mode() == Verify.Mode.SAMPLE && bytes > Memory.LARGEST) {
            throw new InvalidJobException(
                    "verify",
                    "a checkpoint of this model with its optimizer's state takes " + bytes / 1_000_000
                            + " MB, and none over 2 GiB can be opened. Use verify.mode: full, or an optimizer with less state.");
        }
    }

    /** The job to estimate and fund: with the segments that are drawn by size among its checks. */
    public static JobSpec budgeted(JobSpec job) {
        Verify verify = job.verify();
        if (job.verifies() != null && verify.verifiers() == 1) {
            // Its training is the replay.
            return job.with(Verify.NONE);
        }
        return job.with(verify.with(
                verify.segments(),
                verify.checks()
                        + LieBound.usualExtra(verify.checks(), job.training().optimizer())));
    }

    private static int affordable(JobSpec job, Plan plan) {
        int rows = Collections.min(plan.shardRows());
        int steps = job.training().stepsFor(rows);
        double flops = (double) steps
                * Math.min(rows, job.training().batchSize())
                * (double) plan.model().trainingFlopsPerRow();
        double training = flops / ("cuda".equals(job.hosts().device()) ? GPU_FLOPS : CPU_FLOPS);
        double segment = SECONDS_PER_SEGMENT + RoundTime.checkpointBytes(job, plan) / CHECKPOINT_BYTES_PER_SECOND;
        return (int)
                Math.min(SHARE_OF_TRAINING * training / segment, Math.min(MOST, Math.min(steps, job.mostSegments())));
    }

    /** As many as keep a shard-round's openings, to the owner and on to a verifier, within a share of the base. */
    private static int movable(JobSpec job, Plan plan) {
        PackedFolder base = PackedFolder.in(job.model()).get(FileExecutor.BASE);
        if (base == null) {
            return MOST;
        }
        double openings = SHARE_OF_BASE * (double) base.bytes() / (2 * RoundTime.checkpointBytes(job, plan));
        int checks = MOST / FOR_EACH_CHECK;
        while (checks > 0 && checks + LieBound.fewestBySize(checks) > openings) {
            checks--;
        }
        return checks * FOR_EACH_CHECK;
    }
}
