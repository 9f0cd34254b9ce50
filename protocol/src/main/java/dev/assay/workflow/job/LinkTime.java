package dev.assay.workflow.job;

import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.work.LinkSpeed;
import java.util.Collections;
import java.util.Objects;

/** What a thin link adds to a job's time. */
final class LinkTime {
    // A task comes, its grant is fetched, and its answer goes back.
    private static final int TRIPS_OF_A_TASK = 2;
    // The request, and TCP opening its window again.
    private static final int TRIPS_OF_A_BLOB = 2;

    private LinkTime() {}

    /** For hosts that each take so many turns in a round, of which each would take so long without the link. */
    static double total(JobSpec job, Plan plan, LinkSpeed link, int segments, double turns, double localSeconds) {
        Verify verify = job.verify();
        long weights = plan.initial().sealed().blob().size();
        Plan.EncodedBytes encoded = Objects.requireNonNullElse(plan.encoded(), new Plan.EncodedBytes(weights, weights));
        double checkpoint = RoundTime.checkpointBytes(job, plan);
        double task = TRIPS_OF_A_TASK * link.roundTripSeconds();
        int checks = verify.checksAmong(segments);
        boolean sampled = checks > 0 && checks < segments;
        // One that starts where another ends, or at the round's start, takes no checkpoint.
        double opened = sampled ? checks * (1 - (double) checks / segments) : 0;

        double kept = job.training().optimizer().keepsState() ? up(link, checkpoint - (double) weights) : 0;
        double training = task + up(link, (double) encoded.update()) + kept;
        double opening = sampled
                ? 2 * task + (job.codec() == null ? 0 : up(link, (double) weights)) + opened * up(link, checkpoint)
                : 0;
        double replaying = checks == 0 ? 0 : verify.verifiers() * (task + opened * down(link, checkpoint));
        double hidden = job.overlapsRounds() ? Math.min(opening, training + localSeconds) : 0;
        // A round waits for whichever of its shards was drawn.
        double checked = 1 - StrictMath.pow(1 - verify.rate(), job.shards());
        double round =
                down(link, (double) encoded.change()) + turns * (training + checked * (opening - hidden + replaying));

        // A host fetches its own rows, and in time those of the shards that it verifies.
        double shardsVerified = Math.min(
                job.shards() - turns,
                turns * job.training().rounds() * verify.verifiers() * verify.rate() * checks / segments);
        // Where few shards are drawn, the hosts do so in different rounds, and each holds its round up.
        double rows = job.isResident()
                ? 0
                : (turns + Math.max(0, shardsVerified) * checked / verify.rate())
                        * Collections.max(plan.shardRows())
                        * plan.rowBytes();
        return down(link, rows + (double) (weights - encoded.change()))
                + job.training().rounds() * round;
    }

    private static double up(LinkSpeed link, double bytes) {
        return TRIPS_OF_A_BLOB * link.roundTripSeconds() + bytes / link.upBytesPerSecond();
    }

    private static double down(LinkSpeed link, double bytes) {
        return TRIPS_OF_A_BLOB * link.roundTripSeconds() + bytes / link.downBytesPerSecond();
    }
}
