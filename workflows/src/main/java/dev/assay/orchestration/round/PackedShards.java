package dev.assay.orchestration.round;

import static java.util.Objects.requireNonNull;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.pool.HostChooser;
import dev.assay.orchestration.pool.HostConduct;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.spec.Sync;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.work.Assignment;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shards of the owner's rows. Each is given to host after host until a result is verified. */
record PackedShards(Terms terms, HostChooser chooser, HostConduct conduct, Trainers trainers, Verification verification)
        implements ShardSource {
    // With no referee, this long without a host that has not tried yet means that the job has tried them all.
    private static final Duration LAST_CALL = Duration.ofSeconds(30);

    /** One try at an accepted result, in which the barred hosts take no part. */
    interface Attempt {
        Verdict run(Trainers.Race trainers, Set<HostName> barred);
    }

    @Override
    public void deal() {
        chooser.spread(terms.job().shards(), terms.steps(0));
    }

    @Override
    public Sync sync() {
        return terms.job().sync();
    }

    @Override
    public List<Integer> lineUp(Progress progress) {
        return progress.byNeglect(terms.shards());
    }

    @Override
    public Shard shard(Progress progress, int index) {
        return shard(progress.round() + 1, index, progress.weights());
    }

    Shard shard(int round, int index, Weights start) {
        return shard(terms.whole(round, index, start), start, verification::attempt);
    }

    Shard shard(Assignment whole, Weights start, Attempt attempt) {
        return new PackedShard(whole, start, attempt);
    }

    @Override
    public Score score(int round, Aggregation.Merged merged, List<Shard> results, long roundMillis) {
        return new Score(merged.accuracy(), requireNonNull(merged.loss()), null, merged.trainingLoss());
    }

    @Override
    public Optional<ModelScore> scoreStart(Weights weights) {
        return Optional.ofNullable(Stubs.owner("the starting weights")
                .scoreStart(
                        terms.plan().dataset(),
                        terms.plan().recipe(),
                        weights,
                        terms.job().training().monitored()));
    }

    @Override
    public Outcome outcome(int round, Weights weights, @Nullable Metrics metrics) {
        return new Outcome(round, weights, metrics);
    }

    @Override
    public Weights firstWeights() {
        return Stubs.owner("first weights").prepare(terms.job()).initial();
    }

    private final class PackedShard extends Shard {
        private final Attempt attempt;
        private boolean disputed;
        private @Nullable TaskLoss claimedFault;

        PackedShard(Assignment assignment, Weights start, Attempt attempt) {
            super(assignment, start, conduct);
            this.attempt = attempt;
        }

        @Override
        void train() {
            Trainers.Race race = trainers.race(this);
            try {
                while (!isAccepted() && !isUndone) {
                    if (race.isEmpty()) {
                        requireUntriedHost();
                    }
                    settle(attempt.run(race, barred));
                    if (!isAccepted() && !race.isEmpty()) {
                        enter(JobStatus.Stage.TRAINING, null);
                    }
                }
            } finally {
                race.end(isAccepted() ? trainer() : null);
            }
        }

        @Override
        boolean restsOnHosts() {
            return !(accepted() instanceof Verdict.Proved);
        }

        @Override
        void settle(Verdict verdict) {
            if (verdict instanceof Verdict.Disputed dispute) {
                HostName trainer = dispute.submission().trainer().name();
                disputed = true;
                barred.add(trainer);
                barred.addAll(dispute.verifiers());
            } else if (verdict instanceof Verdict.FaultClaimed claim) {
                barred.add(claim.trainer());
                claimedFault = claim.fault();
            }
            super.settle(verdict);
        }

        private void requireUntriedHost() {
            TaskLoss fault = claimedFault;
            if (fault != null
                    && !disputed
                    && !Workflow.await(LAST_CALL, () -> !chooser.usable(barred).isEmpty())) {
                throw FailureType.JOB_FAULT.failure(work().place() + ", on every host: " + fault.words());
            }
        }
    }
}
