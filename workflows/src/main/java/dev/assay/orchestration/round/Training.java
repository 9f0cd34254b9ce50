package dev.assay.orchestration.round;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.job.Stopping;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Measurement;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.ModelScore;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Takes a job's progress forward round by round, and back where a round turns out to be false. */
public final class Training {
    private final Terms terms;
    private final Journal journal;
    private final HeldHosts held;
    private final Runnable watchClocks;
    private final SpentBlobs spent;
    private final ShardSource source;
    private final Round round;
    private final Review review;
    private final Shards shards;
    private final Lookahead lookahead;
    private Progress progress;
    private boolean watching;

    Training(
            Terms terms,
            Journal journal,
            HeldHosts held,
            Runnable watchClocks,
            SpentBlobs spent,
            ShardSource source,
            Shards shards,
            Lookahead lookahead,
            Round round,
            Review review,
            Progress progress) {
        this.terms = terms;
        this.journal = journal;
        this.held = held;
        this.watchClocks = watchClocks;
        this.spent = spent;
        this.source = source;
        this.shards = shards;
        this.lookahead = lookahead;
        this.round = round;
        this.review = review;
        this.progress = progress;
    }

    public Terms terms() {
        return terms;
    }

    public Progress progress() {
        return progress;
    }

    /** The shards of the round under way; none between rounds. */
    public List<JobStatus.Shard> shards() {
        return shards.status();
    }

    /** Whether the next round has started, while the last was verified. */
    public boolean hasBegunNextRound() {
        return shards.hasBegunAhead();
    }

    /** The condition says whether the round after it may start early. */
    public void runRound(BooleanSupplier mayRunAhead) {
        if (!watching) {
            watching = true;
            watchClocks.run();
        }
        try {
            progress = round.run(
                    progress,
                    () -> mayRunAhead.getAsBoolean() && journal.nextSuspect().isEmpty());
            spent.freeSome();
        } catch (ActivityFailure | ApplicationFailure failure) {
            pause();
            progress = recover(failure).orElseThrow(() -> failure);
        }
    }

    /** Gives up the shard-rounds that are under way. */
    public void pause() {
        lookahead.undo();
        shards.callOff();
    }

    /** Does the work while the store frees what the rounds have left in it. */
    public <T> T tidyDuring(Supplier<T> work) {
        spent.freeAll();
        T result = work.get();
        spent.await();
        return result;
    }

    /** Checks the earlier work of every host that was convicted since the last call, in this job or in another. */
    public void reviewSuspects() {
        for (Optional<HostName> convict = journal.nextSuspect(); convict.isPresent(); convict = journal.nextSuspect()) {
            // Work that runs on from an earlier round may rest on this host, or on a round that is about to be undone.
            pause();
            held.drop(convict.get(), "it was convicted");

            progress = review.afterConvictionOf(convict.get(), progress);
            journal.reviewedSuspect();
        }
    }

    /** Picks the model to deliver and measures it. If the store has lost it, goes back to make it again. */
    public Optional<Outcome> deliver() {
        JobSpec.Training training = terms.job().training();
        ModelScore start = Stopping.keepsBest(training, progress.rounds())
                ? source.scoreStart(terms.toBeat()).orElse(null)
                : null;
        int kept = Stopping.keptRound(
                training, progress.rounds(), start, terms.job().continues() != null);
        Weights weights = kept == 0 ? terms.toBeat() : progress.weightsAfter(kept);
        Measurement measured;
        try {
            measured = Stubs.owner("the model of round " + kept)
                    .measure(terms.plan().dataset(), terms.plan().recipe(), weights);
        } catch (ActivityFailure failure) {
            if (!FailureType.WEIGHTS_LOST.matches(failure)) {
                throw failure;
            }
            progress = review.afterLostWeights(progress, kept);
            return Optional.empty();
        }
        if (measured.fault() != null) {
            journal.note(
                    measured.metrics() == null
                            ? new Event.NoMetrics(measured.fault())
                            : new Event.NoTestScore(measured.fault()));
        }
        if (kept == 0) {
            journal.note(new Event.StartKept(training.monitored().name()));
        }
        return Optional.of(source.outcome(kept, weights, measured.metrics()).with(start, measured.test()));
    }

    private Optional<Progress> recover(RuntimeException failure) {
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
