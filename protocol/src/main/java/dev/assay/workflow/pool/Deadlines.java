package dev.assay.workflow.pool;

import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.JobSpec;
import java.time.Duration;

/** How long a host may take. Heartbeats show that it lives; only a deadline shows that it makes no progress. */
public final class Deadlines {
    private static final double FLOOR_SECONDS = 15;

    // A calibration is a few steps on an idle machine; real work shares that machine with others.
    private static final double SLACK = 10;

    private static final double SLOW_LINK_BYTES_PER_SECOND = 4e6;

    private final Plan plan;
    private final double typicalSecondsPerStep;
    private final long ceilingMillis;
    private final double secondsToLoad;

    public Deadlines(Plan plan, double typicalSecondsPerStep, JobSpec.Timeouts timeouts) {
        this.plan = plan;
        this.typicalSecondsPerStep = typicalSecondsPerStep;
        this.ceilingMillis = timeouts.trainMillis();
        long files = PackedFolder.bytesIn(plan.recipe().model().definition());
        // A host may have to start its engine again, and read the files from a slow disk.
        this.secondsToLoad = files == 0 ? 0 : 30 + (double) files / 50e6;
    }

    /** Allows for starting an engine, and for a machine far slower than the coordinator. */
    public static Duration calibration(Plan plan) {
        return Duration.ofSeconds(120 + (long) (1_000 * plan.calibration().secondsPerStep()));
    }

    /** Allows for a model's files over a slow link, and for installing packages. */
    public static Duration provision(long bytes) {
        return Duration.ofMinutes(5).plusSeconds((long) ((double) bytes / SLOW_LINK_BYTES_PER_SECOND));
    }

    /** What a slow link takes to move so many checkpoints, each with an optimizer's state. */
    public double millisToMove(double checkpoints) {
        return 1_000 * checkpoints * 3 * (double) plan.initial().sealed().blob().size() / SLOW_LINK_BYTES_PER_SECOND;
    }

    /** The same for a share of a shard's rows. */
    public double millisToFetch(int shard, double share) {
        return 1_000 * Math.min(1, share) * plan.shardRows().get(shard) * plan.rowBytes() / SLOW_LINK_BYTES_PER_SECOND;
    }

    /** For a task of so many steps on a shard; opening checkpoints takes none. */
    public Duration task(HeldHost host, int shard, int steps, int patience) {
        return task(host, shard, steps, 0, patience);
    }

    /** The same for one that also moves so many checkpoints. */
    public Duration task(HeldHost host, int shard, int steps, double checkpoints, int patience) {
        // A host's own estimate can lengthen its deadline, but only so far.
        double perStep = Math.min(host.calibration().secondsPerStep(), SLACK * typicalSecondsPerStep);
        double bytes = (double) plan.shardRows().get(shard) * plan.rowBytes()
                + 4.0 * plan.initial().sealed().blob().size();
        double seconds = FLOOR_SECONDS
                + (steps == 0 ? 0 : secondsToLoad)
                + SLACK * steps * perStep
                + bytes / SLOW_LINK_BYTES_PER_SECOND
                + millisToMove(checkpoints) / 1_000;
        return Duration.ofMillis((long) Math.min((double) ceilingMillis, 1_000 * seconds * patience));
    }
}
