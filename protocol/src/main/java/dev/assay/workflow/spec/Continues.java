package dev.assay.workflow.spec;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.JobKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a job go on where an ended one left off, as {@code assay continue} starts it. Its weights are given ones.
 *
 * @param afterRound the rounds of that job and of all that it continued
 * @param plannedRounds over how many rounds that job's learning rate was to decay
 * @param best the model that it delivered, or would have, if that is not from its last round
 * @param states the shards' optimizer states. They are named so that {@code assay gc} sees that they are in use.
 * @param sites of a federated job, a hash of its sites, their rows and its encoding
 */
public record Continues(
        JobKey job,
        int afterRound,
        int plannedRounds,
        @Nullable Weights best,
        List<Sealed> states,
        @Nullable Sha256 sites) {}
