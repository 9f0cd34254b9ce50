package dev.assay.orchestration.job;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.round.Progress;
import dev.assay.orchestration.round.RoundWiring;
import dev.assay.orchestration.round.Training;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Partition;
import dev.assay.workflow.spec.Sync;
import dev.assay.workflow.spec.Verifies;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.Federation;
import dev.assay.workflow.status.Journal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The owner's rows, packed into the store. Any host can train any shard, so all work can be replayed. */
record DataInStore(JobSpec job) implements DataLocation {
    @Override
    public Plan plan(JobKey key, Journal journal, @Nullable Consumer<Boolean> waiting) {
        return Stubs.owner("check the model and the data").prepare(job);
    }

    @Override
    public ProfileRule profileRule(Plan plan, HeldHosts held, @Nullable Sha256 pinned) {
        return new ProfileRule.Same(job, plan, held, pinned);
    }

    @Override
    public Training training(RoundWiring wiring, Progress progress) {
        return wiring.onPackedData(progress);
    }

    @Override
    public String summary() {
        Verifies earlier = job.verifies();
        return job.shards() + " shards, "
                + (earlier == null
                        ? "with `verify.mode: " + job.verify().mode().key() + "`"
                        : "to verify " + Markdown.code(earlier.job().id()));
    }

    @Override
    public List<String> tradeOffs() {
        List<String> given = new ArrayList<>();
        if (job.sync().type() != Sync.Type.ALL) {
            given.add(DEPENDS_ON_TIMING);
        }
        if (!job.data().partition().equals(Partition.IID) && job.verify().mode() != Verify.Mode.NONE) {
            given.add("the shards differ by design, so no update is screened against the others; the stated odds hold");
        }
        return List.copyOf(given);
    }

    @Override
    public @Nullable Federation federation(Terms terms, Outcome model) {
        return null;
    }
}
