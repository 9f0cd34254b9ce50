package dev.assay.orchestration.protocol1;

import dev.assay.executor.Evaluation;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Partition;
import dev.assay.workflow.spec.Sync;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.Federation;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job's result can promise, and what its options gave up. */
final class AssuranceV1 {
    private AssuranceV1() {}

    static JobStatus.Verification verification(Terms terms, ProgressV1 progress) {
        Coverage coverage =
                progress.rounds().stream().map(RoundStatus::coverage).reduce(Coverage.NOTHING, Coverage::plus);
        Verify settings = terms.job().verify();
        boolean verified = coverage.unverified() == 0 && (settings.mode() != Verify.Mode.NONE || coverage.full() > 0);
        return new JobStatus.Verification(settings, terms.odds(), coverage, verified, terms.profile());
    }

    static List<String> tradeOffs(JobSpec job) {
        List<String> given = new ArrayList<>();
        if (job.isResident()) {
            given.add(
                    "the sites' work is unverified, as nobody else has their rows; their row counts, losses and accuracies are self-reported");
            if (!job.aggregate().type().isRobust()
                    || job.shards() < 3
                    || (job.sync().enough() > 0 && job.sync().enough() < 3)) {
                given.add(
                        "one site can steer the model: it takes a robust aggregate, and three sites in a round, to outvote one");
            }
        }
        if (job.isResident() || job.sync().type() != Sync.Type.ALL) {
            given.add(
                    "the model depends on whose updates came in time, so another run may give other bits; each round lists what it included");
        }
        if (!job.data().partition().equals(Partition.IID) && job.verify().mode() != Verify.Mode.NONE) {
            given.add("the shards differ by design, so no update is screened against the others; the stated odds hold");
        }
        return List.copyOf(given);
    }

    static @Nullable Federation federation(Terms terms, Outcome model) {
        String dataset = terms.job().data().resident();
        if (dataset == null) {
            return null;
        }
        return new Federation(
                dataset,
                true,
                terms.shards().stream()
                        .map(shard -> {
                            Plan.Site site = terms.plan().sites().get(shard);
                            Evaluation test = model.tests().get(shard);
                            return new Federation.Site(
                                    site.host(),
                                    site.rows(),
                                    terms.plan().shardRows().get(shard),
                                    test == null ? null : test.loss(),
                                    test == null ? null : terms.accuracy(test));
                        })
                        .toList());
    }
}
