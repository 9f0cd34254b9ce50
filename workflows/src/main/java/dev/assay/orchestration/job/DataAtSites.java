package dev.assay.orchestration.job;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.executor.Evaluation;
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
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows that stay on the hosts that hold them. Each site is one shard, which nobody else can train or replay. */
record DataAtSites(JobSpec job) implements DataLocation {
    @Override
    public Plan plan(JobKey key, Journal journal, @Nullable Consumer<Boolean> waiting) {
        return new SiteFinder(key, job, journal).plan(waiting);
    }

    @Override
    public ProfileRule profileRule(Plan plan, HeldHosts held, @Nullable Sha256 pinned) {
        return new ProfileRule.Any(plan, held);
    }

    @Override
    public Training training(RoundWiring wiring, Progress progress) {
        return wiring.atSites(progress);
    }

    @Override
    public String summary() {
        return "its sites' own rows";
    }

    @Override
    public List<String> tradeOffs() {
        List<String> given = new ArrayList<>();
        given.add(
                "the sites' work is unverified, as nobody else has their rows; their row counts, losses and accuracies are self-reported");
        if (!job.aggregate().type().isRobust()
                || job.shards() < 3
                || (job.sync().enough() > 0 && job.sync().enough() < 3)) {
            given.add(
                    "one site can steer the model: it takes a robust aggregate, and three sites in a round, to outvote one");
        }
        given.add(DEPENDS_ON_TIMING);
        return List.copyOf(given);
    }

    @Override
    public Federation federation(Terms terms, Outcome model) {
        List<Federation.Site> sites = new ArrayList<>();
        for (int shard : terms.shards()) {
            Plan.Site site = terms.plan().sites().get(shard);
            Evaluation test = model.tests().get(shard);
            sites.add(new Federation.Site(
                    site.host(),
                    site.rows(),
                    terms.plan().shardRows().get(shard),
                    test == null ? null : test.loss(),
                    test == null ? null : terms.accuracy(test)));
        }
        return new Federation(requireNonNull(job.data().resident()), true, List.copyOf(sites));
    }
}
