package dev.assay.workflow.round;

import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.FailureType;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Measurement;
import dev.assay.workflow.owner.Owner;
import dev.assay.workflow.pool.HostPool;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes a job's progress forward round by round, and back where a round turns out to be false. */
public final class Training {
    private final Terms terms;
    private final Journal journal;
    private final HostPool pool;
    private final Review review;
    private Progress progress;
    private @Nullable Round underWay;

    public Training(Terms terms, Journal journal, HostPool pool, Progress progress) {
        this.terms = terms;
        this.journal = journal;
        this.pool = pool;
        this.review = new Review(terms, journal, pool);
        this.progress = progress;
    }

    public Terms terms() {
        return terms;
    }

    public Progress progress() {
        return progress;
    }

    public boolean isFinished() {
        return progress.isFinished(terms.job().training());
    }

    /** The shards of the round under way; none between rounds. */
    public List<JobStatus.Shard> shards() {
        return underWay == null ? List.of() : underWay.status();
    }

    public void runRound() {
        try {
            progress = train(new Round(terms, journal, pool, progress));
        } catch (ActivityFailure | ApplicationFailure failure) {
            progress = recover(failure).orElseThrow(() -> failure);
        }
    }

    /** Checks the earlier work of every host that was convicted since the last call, in this job or in another. */
    public void reviewSuspects() {
        for (Optional<HostName> convict = journal.nextSuspect(); convict.isPresent(); convict = journal.nextSuspect()) {
            pool.drop(convict.get(), "it was convicted");

            progress = review.afterConvictionOf(convict.get(), progress);
            journal.reviewedSuspect();
        }
    }

    /** Picks the model to deliver and measures it. If the store has lost it, goes back to make it again. */
    public Optional<Outcome> deliver() {
        int round = Stopping.keptRound(terms.job().training(), progress.rounds());
        Weights weights = progress.weightsAfter(round);
        Measurement measured;
        try {
            measured = Owner.at("the model of round " + round)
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
        return Optional.of(new Outcome(round, weights, measured.metrics()));
    }

    private Progress train(Round round) {
        underWay = round;
        try {
            return round.run();
        } finally {
            underWay = null;
            pool.payroll().closeRound();
        }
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
