package dev.assay.audit;

import dev.assay.orchestration.activity.HostActivities;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Price;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobStatus;
import java.util.List;

/**
 * Checks a job's payments against its signed records, without the workflow code. That shows that nobody got too much;
 * replaying the workflow then shows the exact amounts.
 */
final class Payouts {

    private final Bundle bundle;
    private final List<RunHistory> runs;
    private final Evidence evidence;

    Payouts(Bundle bundle, List<RunHistory> runs, Evidence evidence) {
        this.bundle = bundle;
        this.runs = runs;
        this.evidence = evidence;
    }

    void check(JobStatus result) {

        result.ledger().paid().forEach((host, credits) -> {
            if (result.convictions().stream()
                            .anyMatch(conviction -> conviction.host().equals(host))
                    && credits > new ChequeEvidence(runs).chequeBeforeBan(host)) {
                throw new AuditException(Settlements.PLACE, host + " was convicted, and yet is paid");
            }
            long most = worth(host, result);
            if (credits < 0 || credits > most) {
                throw new AuditException(
                        Settlements.PLACE, host + " is paid " + credits + " credits, but signed work for " + most);
            }
        });
        Settlements.check(bundle.owner(), result.key(), runs, result.ledger());
    }

    /** The pay for every task that the host answered, whether or not the answer was accepted. */
    private long worth(HostName host, JobStatus result) {
        Plan plan = evidence.plan()
                .orElseThrow(() -> new AuditException(Settlements.PLACE, "the job pays, though it never began"));
        JobSpec job = RunHistory.job(runs);
        Terms terms = new Terms(result.key(), job, plan, plan.calibration().profile(), 0);
        long trained = RunHistory.calls(runs, "Train")
                .filter(call -> call.queue().equals(host.queue()))
                .filter(call -> call.answer(HostActivities.Trained.class).isPresent())
                .map(call -> call.argument(0, HostActivities.TrainTask.class).work())
                .mapToLong(work -> terms.rows(work, List.of(work.whole())))
                .sum();
        long replayed = evidence.signedReplays(call -> call.queue().equals(host.queue()))
                .map(call -> call.argument(0, HostActivities.ReplayTask.class))
                .mapToLong(task -> terms.rows(task.work(), task.ranges()))
                .sum();
        return new Price(job.creditsPerTflop(), plan.model().trainingFlopsPerRow()).pay(trained + replayed);
    }
}
