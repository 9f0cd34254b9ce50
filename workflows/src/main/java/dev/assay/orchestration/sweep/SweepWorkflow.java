package dev.assay.orchestration.sweep;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Branch;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.ledger.Escrow;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.sweep.JobNews;
import dev.assay.workflow.sweep.MedianRule;
import dev.assay.workflow.sweep.SweepSpec;
import dev.assay.workflow.sweep.SweepStatus;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A sweep from start to end. It completes if any of its jobs delivers a model. */
public final class SweepWorkflow implements Sweep {
    private final JobKey key =
            new JobKey(Workflow.getInfo().getWorkflowId(), Workflow.getInfo().getFirstExecutionRunId());
    private final Escrow escrow = new Escrow(Accounts.ofSweep(key));
    private final SweepFunds funds = new SweepFunds(Accounts.ofSweep(key));
    private final Map<String, SweepJob> jobs = new LinkedHashMap<>();
    private final Map<String, Double> ranks = new TreeMap<>();
    private Monitor monitor = Monitor.LOSS;
    private JobState state = JobState.TRAINING;
    private @Nullable String error;
    private boolean stopping;

    @Override
    public SweepStatus run(@Nullable JsonNode input) {
        // So that a later protocol can tell the runs of this one.
        var unused = Workflow.getVersion("protocol", JobStatus.PROTOCOL, JobStatus.PROTOCOL);
        try {
            SweepSpec sweep = SweepSpec.read(input);
            runJobs(sweep, sweep.atOnce(prepare(sweep)));
            CancellationScope.throwCanceled();
            if (!stopping && status().best() == null) {
                throw FailureType.JOB_FAULT.failure("no job has delivered a model. "
                        + jobs.values().stream()
                                .flatMap(job -> job.error().map(why -> job.id + ": " + why).stream())
                                .findFirst()
                                .orElse(""));
            }
            return settle(stopping ? JobState.STOPPED : JobState.COMPLETED);
        } catch (InvalidJobException | ActivityFailure | ApplicationFailure | CanceledFailure e) {
            if (CancellationScope.current().isCancelRequested()) {
                settle(JobState.CANCELLED);
                throw new CanceledFailure("the sweep was cancelled");
            }
            error = FailureType.message(e);
            settle(JobState.FAILED);
            boolean badInput = e instanceof InvalidJobException || FailureType.INVALID_JOB.matches(e);
            throw (badInput ? FailureType.INVALID_JOB : FailureType.JOB_FAULT).failure(error);
        }
    }

    /** Checks all jobs before any starts. */
    private List<JobSpec> prepare(SweepSpec sweep) {
        for (SweepSpec.Variant variant : sweep.jobs()) {
            SweepJob job = new SweepJob(key.id() + "." + (jobs.size() + 1), variant);
            jobs.put(job.id, job);
        }
        List<Promise<JobSpec>> reading = sweep.jobs().stream()
                .map(variant -> Async.function(Stubs.owner("read a job file")::readJob, variant.input()))
                .toList();
        reading.forEach(Promise::getFailure);
        List<JobSpec> parsed = reading.stream().map(Promise::get).toList();
        sweep.requireFit(parsed);
        monitor = parsed.get(0).training().monitored();
        if (parsed.stream().anyMatch(JobSpec::isPriced)) {
            escrow.open();
        } else {
            escrow.forgo();
        }
        return parsed;
    }

    private void runJobs(SweepSpec sweep, int atOnce) {
        Deque<SweepJob> queue = new ArrayDeque<>(jobs.values());
        Branch<Boolean> paying = Branch.start(funds::serve);
        try {
            Parallel.forEach(Collections.nCopies(Math.min(atOnce, jobs.size()), queue), left -> {
                while (!left.isEmpty()
                        && !stopping
                        && !CancellationScope.current().isCancelRequested()) {
                    SweepJob job = left.remove();
                    job.run(monitor, sweep.stopWorstAfter(), () -> {
                        if (stopping) {
                            job.stop();
                        }
                    });
                    funds.lacks(job.id, 0);
                }
            });
        } finally {
            paying.cancel();
        }
    }

    private SweepStatus settle(JobState ending) {
        var unused = escrow.settle(Map.of());
        state = ending;
        return status();
    }

    @Override
    public SweepStatus status() {
        List<SweepStatus.Member> members =
                jobs.values().stream().map(SweepJob::status).toList();
        long missing = state.ended() ? 0 : funds.missing();
        return new SweepStatus(
                SweepStatus.VERSION,
                key.id(),
                key.run(),
                missing > 0 ? JobState.AWAITING_FUNDS : state,
                error,
                monitor,
                SweepStatus.best(monitor, members),
                members,
                escrow.deposited(),
                missing > 0 ? missing : null);
    }

    @Override
    public long deposit(@Nullable JsonNode funding) {
        long deposited = escrow.deposit(Funding.read(
                funding, Workflow.getCurrentUpdateInfo().orElseThrow().getUpdateId()));
        funds.lookAgain();
        return deposited;
    }

    @Override
    public void checkDeposit(@Nullable JsonNode funding) {
        escrow.requireDepositable();
        var unusedUnlessInvalid = Funding.read(funding, "any");
    }

    @Override
    public void stop() {
        stopping = true;
        jobs.values().forEach(SweepJob::stop);
    }

    @Override
    public void hear(@Nullable JobNews news) {
        SweepJob job = news == null ? null : jobs.get(news.id());
        if (news == null || job == null) {
            return;
        }
        funds.lacks(job.id, news.missing());
        if (news.rank() != null) {
            ranks.put(job.id, news.rank());
            MedianRule.worse(ranks, jobs.size())
                    .forEach(worse -> requireNonNull(jobs.get(worse)).stopAsWorse());
        }
    }
}
