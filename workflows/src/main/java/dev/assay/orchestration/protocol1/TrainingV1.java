package dev.assay.orchestration.protocol1;

import dev.assay.executor.Evaluation;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.job.Stopping;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Measurement;
import dev.assay.workflow.status.JobStatus;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Takes a job's progress forward round by round, and back where a round turns out to be false. */
final class TrainingV1 {
    private final Terms terms;
    private final JournalV1 journal;
    private final HostPoolV1 pool;
    private final ReviewV1 review;
    private final PartsV1 parts;
    private final ShardsV1 shards;
    private final Runnable beforePause;
    private ProgressV1 progress;
    private boolean watching;

    TrainingV1(Terms terms, JournalV1 journal, HostPoolV1 pool, ProgressV1 progress, Runnable beforePause) {
        this.beforePause = beforePause;
        this.terms = terms;
        this.journal = journal;
        this.pool = pool;
        this.parts = PartsV1.of(terms, journal, pool);
        this.shards = new ShardsV1(parts);
        this.review = new ReviewV1(parts);
        this.progress = progress;
    }

    Terms terms() {
        return terms;
    }

    ProgressV1 progress() {
        return progress;
    }

    /** The shards of the round under way; none between rounds. */
    List<JobStatus.Shard> shards() {
        return shards.status();
    }

    void runRound() {
        if (!watching) {
            watching = true;
            Promise<Void> unused = Async.procedure(pool.stragglers()::watch).exceptionally(cancelled -> null);
        }
        try {
            progress = new RoundV1(parts, shards, progress).run();
            parts.tasks().leftovers().freeSome();
        } catch (ActivityFailure | ApplicationFailure failure) {
            pause();
            progress = recover(failure).orElseThrow(() -> failure);
        }
    }

    /** Gives up the shard-rounds that are under way. */
    void pause() {
        beforePause.run();
        shards.callOff();
    }

    /** Does the work while the store frees what the rounds have left in it. */
    <T> T tidyDuring(Supplier<T> work) {
        LeftoversV1 leftovers = parts.tasks().leftovers();
        leftovers.freeAll();
        T result = work.get();
        leftovers.await();
        return result;
    }

    /** Checks the earlier work of every host that was convicted since the last call, in this job or in another. */
    void reviewSuspects() {
        for (Optional<HostName> convict = journal.nextSuspect(); convict.isPresent(); convict = journal.nextSuspect()) {
            // Work that runs on from an earlier round may rest on this host, or on a round that is about to be undone.
            pause();
            pool.drop(convict.get(), "it was convicted");

            progress = review.afterConvictionOf(convict.get(), progress);
            journal.reviewedSuspect();
        }
    }

    /** Picks the model to deliver and measures it. If the store has lost it, goes back to make it again. */
    Optional<Outcome> deliver() {
        int round = Stopping.keptRound(terms.job().training(), progress.rounds());
        Weights weights = progress.weightsAfter(round);
        Measurement measured;
        try {
            measured = Stubs.owner("the model of round " + round)
                    .measure(terms.plan().dataset(), terms.plan().recipe(), weights);
        } catch (ActivityFailure failure) {
            if (!FailureType.WEIGHTS_LOST.matches(failure)) {
                throw failure;
            }
            progress = review.afterLostWeights(progress, round);
            return Optional.empty();
        }
        if (measured.fault() != null) {
            journal.note("there are no metrics, since the model failed to predict: " + measured.fault());
        }
        return Optional.of(
                terms.job().isResident() ? tested(round, weights) : new Outcome(round, weights, measured.metrics()));
    }

    private Outcome tested(int round, Weights weights) {
        Optional<SiteScoresV1.Pooled> scores = new SiteScoresV1(parts).test(round, weights);
        if (scores.isEmpty()) {
            journal.note("no site has tested the model, so its figures are those of the validation rows");
            return new Outcome(round, weights, null);
        }
        Map<Integer, Evaluation> tests = new TreeMap<>();
        scores.get().bySite().forEach((shard, scored) -> tests.put(shard, scored.heldOut()));
        return new Outcome(
                round, weights, null, tests, scores.get().loss(), scores.get().accuracy());
    }

    private Optional<ProgressV1> recover(RuntimeException failure) {
        if (FailureType.WEIGHTS_LOST.matches(failure)) {
            return Optional.of(review.afterLostWeights(progress, progress.round()));
        }
        if (!FailureType.JOB_FAULT.matches(failure)) {
            return Optional.empty();
        }
        int finished = progress.round();
        reviewSuspects();
        return progress.round() < finished ? Optional.of(progress) : review.afterFault(progress);
    }
}
