package dev.assay.orchestration.simulation;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.Examples;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.Stretch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Training as a chain of hashes: like the real thing it is deterministic, and one false step changes all that follows. */
public final class HashTraining {
    public static final long MODEL_BYTES = 10_000;
    static final Sha256 FIRST_WEIGHTS = Examples.hash("first weights");
    static final Sha256 OPTIMIZER = Examples.hash("optimizer");

    /** The hash of an optimizer's state that the model cannot load. */
    public static final Sha256 UNLOADABLE = Examples.hash("unloadable");

    private HashTraining() {}

    /** Weights in the store, and the round that made them. */
    public record Model(Sha256 weights, int round) {}

    /** An upload in the store, with what the owner would measure on it. */
    public record Update(Sha256 weights, double norm, double cosine, double loss) {
        static Update sound(Sha256 weights) {
            return new Update(weights, 1, 0.5, 1);
        }

        public Update withWeights(Sha256 other) {
            return new Update(other, norm, cosine, loss);
        }

        public Update measuring(double otherNorm, double otherCosine, double otherLoss) {
            return new Update(weights, otherNorm, otherCosine, otherLoss);
        }
    }

    /** The boundaries after the start, up to the given one. A checkpoint in the store is just its boundary. */
    static List<Boundary> run(ShardRound work, Boundary start, int to, IntPredicate isFaked) {
        if (start.optimizer().equals(UNLOADABLE)) {
            throw FailureType.JOB_FAULT.failure("the checkpoint is no state of this model");
        }
        List<Boundary> reached = new ArrayList<>();
        Sha256 weights = start.weights();
        for (int segment = start.index(); segment < to; segment++) {
            weights = segment == work.segments()
                    ? encode(weights)
                    : steps(
                            weights,
                            work.round(),
                            work.shard(),
                            work.stepsBefore(segment),
                            work.stepsBefore(segment + 1));
            if (isFaked.test(segment)) {
                weights = Examples.hash("fake " + weights);
            }
            reached.add(new Boundary(segment + 1, weights, OPTIMIZER, 1));
        }
        return reached;
    }

    /** What an honest verifier or the referee reaches. */
    static List<Boundary> replay(Assignment assignment, FakeStore store) {
        return replay(assignment, store, segment -> false);
    }

    static List<Boundary> replay(Assignment assignment, FakeStore store, IntPredicate isFaked) {
        List<Boundary> reached = new ArrayList<>();
        for (int index = 0; index < assignment.stretches().size(); index++) {
            Stretch stretch = assignment.stretches().get(index);
            if (stretch.committed() != null
                    && store.get(stretch.start(), Boundary.class)
                            .filter(opened -> stretch.committed()
                                    .equals(new Stretch.StateHashes(opened.weights(), opened.optimizer())))
                            .isEmpty()) {
                throw FailureType.JOB_FAULT.failure("the checkpoint is not the committed one");
            }
            Boundary state = start(stretch.start(), store);
            Boundary start = new Boundary(assignment.ranges().get(index).from(), state.weights(), state.optimizer(), 0);
            reached.addAll(run(
                    assignment.work(), start, assignment.reached().get(index).to(), isFaked));
        }
        Sha256 seed = assignment.sketchSeed();
        return reached.stream()
                .map(end -> seed == null ? end : end.withSketches(sketches(seed, end)))
                .toList();
    }

    public static Sha256 sketches(Sha256 seed, Boundary end) {
        return Examples.hash(seed + " " + end.weights());
    }

    static Boundary start(Sealed state, FakeStore store) {
        return store.get(state, Boundary.class)
                .orElseGet(() -> Boundary.start(model(state, store).weights()));
    }

    static Model model(Sealed weights, FakeStore store) {
        return store.get(weights, Model.class)
                .orElseThrow(() -> FailureType.WEIGHTS_LOST.failure("the weights are gone from the store"));
    }

    static Sha256 steps(Sha256 start, int round, int shard, int from, int to) {
        Sha256 weights = start;
        for (int step = from; step < to; step++) {
            weights = Examples.hash(weights + " " + round + " " + shard + " " + step);
        }
        return weights;
    }

    static Sha256 encode(Sha256 weights) {
        return Examples.hash("encoded " + weights);
    }

    static Sha256 merge(Sha256 start, List<Sha256> updates) {
        return Examples.hash(start + " " + updates);
    }

    /** The weights after each of these rounds if all is trained honestly, worked out without any workflow. */
    static List<Sha256> honestWeights(JobSpec job, List<Integer> shardRows, List<RoundStatus> rounds) {
        List<Sha256> after = new ArrayList<>(List.of(FIRST_WEIGHTS));
        for (int round = 1; round <= rounds.size(); round++) {
            List<RoundStatus.Included> included = Objects.requireNonNullElse(
                    rounds.get(round - 1).included(),
                    IntStream.range(0, shardRows.size())
                            .mapToObj(shard -> new RoundStatus.Included(shard, new HostName("any"), 0))
                            .toList());
            List<Sha256> updates = new ArrayList<>();
            for (RoundStatus.Included update : included) {
                int begun = round - update.staleness();
                int steps = job.training().stepsFor(shardRows.get(update.shard()));
                Sha256 end = steps(after.get(begun - 1), begun, update.shard(), 0, steps);
                updates.add(job.codec() == null ? end : encode(end));
            }
            after.add(merge(after.get(round - 1), updates));
        }
        return after;
    }

    /** The true result of one part of a request. */
    static Sha256 predict(int part, long seed) {
        return Examples.hash("part " + part + " " + seed);
    }
}
