package dev.assay.orchestration.job;

import dev.assay.workflow.job.Stopping;
import dev.assay.workflow.spec.InSweep;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.sweep.JobNews;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the sweep that started a job informed. Nothing in the job waits for that. */
public final class SweepReports {
    public static final String SIGNAL = "jobNews";

    private SweepReports() {}

    static void keepSending(String id, JobRun run) {
        InSweep sweep = run.spec().sweep();
        String parent = Workflow.getInfo().getParentWorkflowId().orElse(null);
        if (sweep == null || parent == null) {
            return;
        }
        Supplier<JobNews> news = () ->
                new JobNews(id, rank(run, sweep.judgedAfter()), run.funds().missing());
        Promise<Void> unused = Async.procedure(() -> {
                    while (true) {
                        JobNews told = news.get();
                        Workflow.newUntypedExternalWorkflowStub(parent).signal(SIGNAL, told);
                        Workflow.await(() -> !news.get().equals(told));
                    }
                })
                .exceptionally(theSweepIsGone -> null);
    }

    private static @Nullable Double rank(JobRun run, @Nullable Integer judgedAfter) {
        if (judgedAfter == null || run.rounds().size() < judgedAfter) {
            return null;
        }
        Monitor monitor = run.spec().training().monitored();
        RoundStatus best =
                Stopping.best(monitor, run.rounds().subList(0, judgedAfter)).orElseThrow();
        // JSON has no infinity.
        return Math.min(Double.MAX_VALUE, monitor.rank(best.figure(monitor)));
    }
}
