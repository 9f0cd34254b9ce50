package dev.assay.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.audit.report.Report;
import dev.assay.orchestration.ByProtocol;
import dev.assay.orchestration.activity.HostActivities.CalibrateTask;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptorBase;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Jobs of protocol 1 that are carried over at awkward moments. {@code UpgradeIT} does it to jobs of the release itself. */
class CarryOverTest {
    private static final String PAID = "{'hosts': {'min': 3}, 'pay': {'creditsPerTflop': 1e12}}";

    private volatile boolean upgraded;

    @AutoClose
    private final Simulation sim = new Simulation(new AsTheRelease());

    @Test
    void jobInMidRoundKeepsItsRoundsItsConvictionAndItsPay() {
        sim.host("a").cheats();
        sim.host("b").holdsBack(TrainTask.class, task -> task.work().round() == 2 && !upgraded);
        sim.hosts("c");
        SimulatedJob job = sim.start(PAID);
        job.deposit(1_000_000_000);
        sim.runUntil(() -> sim.host("b").received(TrainTask.class).stream()
                .anyMatch(task -> task.work().round() == 2));
        JobStatus before = job.status();

        JobStatus result = carriedOver(job, "a");

        assertThat(result.run()).isEqualTo(before.run());
        assertThat(result.rounds()).startsWith(before.rounds().get(0));
        assertThat(result.convictions()).isEqualTo(before.convictions());
        assertThat(result.ledger().deposited()).isEqualTo(1_000_000_000);
        assertThat(before.ledger().held())
                .isNotEmpty()
                .allSatisfy((host, held) ->
                        assertThat(result.ledger().paid().get(host)).isGreaterThan(held));
    }

    @Test
    void jobThatHasOnlyItsEstimateStillEnds() {
        sim.host("b").holdsBack(TrainTask.class, task -> task.work().round() == 3 && !upgraded);
        sim.hosts("a", "c");
        SimulatedJob job =
                sim.start("{'hosts': {'min': 3}, 'verify': {'mode': 'none'}, 'pay': {'creditsPerTflop': 1e12}}");
        long estimate = job.await(JobState.AWAITING_FUNDS).estimate().credits();
        job.deposit(estimate);
        job.await(status -> status.round() == 2
                && status.shards().stream().anyMatch(shard -> shard.stage() == JobStatus.Stage.DONE));

        assertThat(carriedOver(job).outcome().credits()).isEqualTo(estimate);
    }

    @Test
    void wordsOfAnEarlierRunComeFromItsReplayAndNotFromTheBundle() {
        sim.host("a").cheats();
        sim.hosts("b", "c");
        SimulatedJob job = sim.start("{'hosts': {'min': 3}}");
        job.await(status -> status.round() == 1);
        JobStatus result = carriedOver(job, "a");
        String reason = result.convictions().get(0).reason();

        Bundle forged = RewordingTest.changed(SimulatedBundles.of(sim, job), text -> text.replace(reason, "FORGED"));
        JobStatus audited = Audit.check(forged, null).result();

        assertThat(forged.status().convictions().get(0).reason()).isEqualTo("FORGED");
        assertThat(audited).isEqualTo(result);
        assertThat(Report.of(audited, forged.histories(), List.of()).html())
                .contains("Convicted: ")
                .doesNotContain("FORGED");
    }

    @Test
    void cheatWhoseReplayWasUnderWayIsCaughtAfterwards() {
        sim.host("a").cheats();
        sim.host("b").holdsBack(ReplayTask.class, task -> !upgraded);
        SimulatedJob job = sim.start("{'hosts': {'min': 2}, 'shards': 1}");
        sim.runUntil(() -> !sim.host("b").received(ReplayTask.class).isEmpty());

        assertThat(carriedOver(job, "a").convictions().get(0).offence()).isNotNull();
    }

    @Test
    void jobThatWaitsForFundsKeepsWhatWasDeposited() {
        sim.hosts("a", "b", "c");
        SimulatedJob job = sim.start(PAID);
        long estimate = job.await(JobState.AWAITING_FUNDS).estimate().credits();
        job.deposit(1);
        upgrade();
        sim.runUntil(() -> job.runs() == 2);

        assertThat(job.await(JobState.AWAITING_FUNDS).ledger().missing()).isEqualTo(estimate - 1);
        assertThat(job.deposit(estimate - 1)).isEqualTo(estimate);
        carriedOver(job);
    }

    @Test
    void jobThatHasNoHostYetGoesOn() {
        sim.host("a").holdsBack(CalibrateTask.class, task -> !upgraded);
        SimulatedJob job = sim.start("{}");
        sim.runUntil(() -> !sim.host("a").received(CalibrateTask.class).isEmpty());

        carriedOver(job);
    }

    @Test
    void federatedJobThatWaitsForItsSitesGoesOnOnceTheyCome() {
        SimulatedJob job = sim.startAtSites("{}");
        job.await(JobState.AWAITING_HOSTS);
        upgrade();
        sim.host("a").holdsRows(100);

        assertThat(carriedOver(job).federation().sites()).hasSize(1);
    }

    @Test
    void stopThatCameBeforeTheUpgradeStillHolds() {
        sim.host("a").holdsBack(TrainTask.class, task -> task.work().round() == 2);
        SimulatedJob job = sim.start("{}");
        job.await(status -> status.round() == 1);
        job.stop();
        upgrade();

        assertThat(job.cleanResult(JobState.STOPPED).round()).isOne();
    }

    @Test
    void jobOfTodayIsLeftAlone() {
        upgraded = true;
        sim.hosts("a");
        SimulatedJob job = sim.start("{}");
        job.await(JobState.TRAINING);
        upgrade();

        assertThat(job.cleanResult().protocol()).isEqualTo(2);
        assertThat(SimulatedBundles.of(sim, job).histories())
                .singleElement()
                .satisfies(run -> assertThat(run.getEventsList())
                        .noneMatch(HistoryEvent::hasWorkflowExecutionSignaledEventAttributes));
    }

    private void upgrade() {
        upgraded = true;
        sim.send(() -> ByProtocol.carryOver(sim.client));
    }

    private JobStatus carriedOver(SimulatedJob job, String... convicted) {
        upgrade();
        JobStatus result = job.cleanResult(convicted);
        assertThat(result.protocol()).isOne();
        assertThat(job.runs()).isEqualTo(2);
        assertThat(Audit.check(SimulatedBundles.of(sim, job), null).result()).isEqualTo(result);
        return result;
    }

    /** Until the upgrade, a run writes no protocol into its history. */
    private final class AsTheRelease extends WorkerInterceptorBase {
        @Override
        public WorkflowInboundCallsInterceptor interceptWorkflow(WorkflowInboundCallsInterceptor next) {
            return new WorkflowInboundCallsInterceptorBase(next) {
                @Override
                public void init(WorkflowOutboundCallsInterceptor outbound) {
                    super.init(new WorkflowOutboundCallsInterceptorBase(outbound) {
                        @Override
                        public int getVersion(String change, int oldest, int newest) {
                            return upgraded ? super.getVersion(change, oldest, newest) : oldest;
                        }
                    });
                }
            };
        }
    }
}
