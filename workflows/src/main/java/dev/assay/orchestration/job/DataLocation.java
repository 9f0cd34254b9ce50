package dev.assay.orchestration.job;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.round.Progress;
import dev.assay.orchestration.round.RoundWiring;
import dev.assay.orchestration.round.Training;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Federation;
import dev.assay.workflow.status.Journal;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where a job's rows are. All that differs for that is behind this interface, and {@link #of} is the one choice. */
interface DataLocation {
    String DEPENDS_ON_TIMING =
            "the model depends on whose updates came in time, so another run may give other bits; each round lists what it included";

    static DataLocation of(JobSpec job) {
        return job.isResident() ? new DataAtSites(job) : new DataInStore(job);
    }

    /**
     * Checks the model against the data, and makes the job ready.
     *
     * @param waiting hears when the job starts and stops waiting for its data; without it, such a job is refused
     */
    Plan plan(JobKey key, Journal journal, @Nullable Consumer<Boolean> waiting);

    /** {@code pinned} is the profile that an earlier run settled on. */
    ProfileRule profileRule(Plan plan, HeldHosts held, @Nullable Sha256 pinned);

    Training training(RoundWiring wiring, Progress progress);

    /** What the job trains on, in Markdown. */
    String summary();

    /** What the job's options gave up, in words. */
    List<String> tradeOffs();

    @Nullable
    Federation federation(Terms terms, Outcome model);
}
