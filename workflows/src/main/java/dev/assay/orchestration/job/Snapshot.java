package dev.assay.orchestration.job;

import dev.assay.orchestration.round.Progress;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.job.Stopping;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.job.Workload;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.Assurance;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.Effort;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.status.Payments;
import dev.assay.workflow.status.RoundStatus;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A prepared job at one moment, from which its status follows.
 *
 * @param terms missing until the first hosts have come
 * @param delivered missing until the model has been measured
 */
record Snapshot(
        JobKey key,
        int protocol,
        Workload workload,
        DataLocation data,
        @Nullable Forecast forecast,
        @Nullable Terms terms,
        List<JobStatus.Shard> shards,
        Progress progress,
        @Nullable Outcome delivered,
        Journal.Saved events,
        List<HostName> hosts,
        Payroll payroll) {

    JobStatus status(JobState state, @Nullable String error, Payments payments) {
        JobSpec job = workload.job();
        Outcome model = delivered != null && state.hasModel()
                ? delivered
                : new Outcome(progress.round(), progress.weights(), null);
        ModelScore scores = scores(model);
        boolean inDoubt =
                progress.round() > 0 && !state.hasModel() && !events.suspects().isEmpty();
        return new JobStatus(
                JobStatus.VERSION,
                protocol,
                key.id(),
                key.run(),
                state,
                error,
                progress.round(),
                job.training().rounds(),
                state == JobState.COMPLETED
                        ? Stopping.finish(job.training(), progress.rounds()).orElse(null)
                        : null,
                model.round(),
                scores == null ? null : scores.accuracy(),
                scores == null ? null : scores.loss(),
                model.metrics(),
                model.weights().sha256(),
                job.weights() == null ? null : workload.plan().initial().sha256(),
                forecast == null ? null : forecast.estimate(),
                state.ended() && forecast != null ? outcome(payments) : null,
                terms == null ? null : verification(terms),
                terms == null ? null : terms.isReproducible(),
                data.tradeOffs(),
                terms == null ? null : data.federation(terms, model),
                events.reassignments(),
                events.rollbacks(),
                events.convictions(),
                hosts,
                shards,
                progress.rounds(),
                events.notes(),
                payments,
                new JobStatus.Stored(model.weights().sealed(), workload.plan().dataset(), inDoubt ? true : null),
                null,
                JobSettings.of(job),
                model.start(),
                model.test());
    }

    /** What the sites say of the model on their test rows, or else its figures on the held-out rows. */
    private @Nullable ModelScore scores(Outcome model) {
        if (model.loss() != null) {
            return new ModelScore(model.loss(), model.accuracy(), null, null);
        }
        if (model.round() == 0) {
            return model.start();
        }
        RoundStatus round = progress.rounds().get(model.round() - 1);
        return new ModelScore(round.loss(), round.accuracy(), round.monitored(), null);
    }

    private JobStatus.Verification verification(Terms settled) {
        Coverage coverage =
                progress.rounds().stream().map(RoundStatus::coverage).reduce(Coverage.NOTHING, Coverage::plus);
        Verify settings = settled.job().verify();
        boolean verified = coverage.unverified() == 0 && (settings.mode() != Verify.Mode.NONE || coverage.full() > 0);
        // A round that was carried over from protocol 1 has no bound.
        boolean bounded = progress.rounds().stream().allMatch(round -> round.hiddenChange() != null);
        Double hidden = bounded
                ? progress.rounds().stream()
                        .map(RoundStatus::hiddenChange)
                        .max(Double::compare)
                        .orElse(null)
                : null;
        Assurance assurance = Assurance.of(coverage, bounded || settings.mode() == Verify.Mode.FULL);
        return new JobStatus.Verification(
                settings, settled.odds(), coverage, verified, settled.profile(), assurance, hidden);
    }

    /** What is paid for beyond the model's own rounds is counted as verification: replays, and rounds that were undone. */
    private Effort outcome(Payments payments) {
        long trained = progress.rounds().stream().mapToLong(RoundStatus::rows).sum();
        long all = sum(payroll.earnedRows());
        long millis = progress.rounds().stream()
                .mapToLong(round -> Math.round(round.seconds() * 1_000))
                .sum();
        return new Effort(
                workload.price().tflops(trained),
                workload.price().tflops(Math.max(0, all - trained)),
                millis / 1_000.0,
                sum(payments.paid()));
    }

    private static long sum(Map<HostName, Long> byHost) {
        return byHost.values().stream().mapToLong(Long::longValue).sum();
    }
}
