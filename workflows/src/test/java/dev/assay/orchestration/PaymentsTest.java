package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.orchestration.activity.HostActivities.CallOff;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.FakeOwner;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.host.GrantedTask;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Boundary;
import io.temporal.client.WorkflowStub;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaymentsTest {
    /** A credit for each FLOP, so that nothing is rounded. */
    private static final String PAY = "'pay': {'creditsPerTflop': 1e12}";

    private static final long ROUND = FakeOwner.ROWS * FakeOwner.FLOPS_PER_ROW;
    private static final long PLENTY = 1_000_000_000;
    private static final HostName A = new HostName("a");
    private static final HostName B = new HostName("b");

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void jobWaitsForItsEstimateWithoutHoldingHostsAndARepeatedDepositCountsOnce() {
        List<FakeHost> hosts = List.of(sim.host("a"), sim.host("b"));
        SimulatedJob job = sim.start("{'hosts': {'min': 2}, " + PAY + "}");
        long estimate = job.await(JobState.AWAITING_FUNDS).estimate().credits();
        assertThat(hosts).allMatch(FakeHost::isFree);

        assertThat(job.deposit(new Funding(estimate - 1, "most"))).isEqualTo(estimate - 1);
        assertThat(job.deposit(new Funding(estimate - 1, "most"))).isEqualTo(estimate - 1);
        assertThatThrownBy(() -> job.deposit(100 * PLENTY)).rootCause().hasMessageContaining("assay credits add");
        assertThatThrownBy(() -> job.deposit(1.5)).rootCause().hasMessageContaining("whole number");
        assertThat(job.status().ledger().missing()).isOne();
        job.deposit(1);

        JobStatus result = job.cleanResult();
        assertThat(result.outcome().credits()).isBetween(3 * ROUND, estimate);
        assertThat(result.outcome().tflops())
                .isEqualTo(result.estimate().tflops())
                .isEqualTo(3 * ROUND / 1e12);
        requireBooked(result);
    }

    @Test
    void cheatEndsWithNothingAndHonestHostsWithWhatTheFormulaGives() {
        sim.host("a").fakes((work, segment) -> work.round() > 1);
        sim.hosts("b", "c");
        SimulatedJob job = sim.start("{'hosts': {'min': 3}, 'verify': {'mode': 'full'}, " + PAY + "}");
        job.deposit(PLENTY);
        assertThat(job.await(status -> status.round() == 1).ledger().held()).containsKey(A);

        JobStatus result = job.cleanResult("a");

        assertThat(result.ledger().paid())
                .isEqualTo(Map.of(B, payForWholeShards("b"), new HostName("c"), payForWholeShards("c")));
        requireBooked(result);
    }

    @Test
    void jobPausesWhenMoneyRunsShortAndWorkThatARollbackDiscardsIsStillPaid() {
        FakeHost cheat = sim.host("a").cheats();
        sim.hosts("b");
        SimulatedJob job = sim.start("{'hosts': {'min': 2}, 'shards': 2, 'verify': {'mode': 'none'}, " + PAY + "}");
        job.deposit(job.await(JobState.AWAITING_FUNDS).estimate().credits());
        sim.runUntil(() -> !cheat.received(TrainTask.class).isEmpty());

        job.tellOfBan(cheat);

        JobStatus paused = job.await(JobState.AWAITING_FUNDS);
        assertThat(paused.rollbacks()).isOne();
        assertThat(paused.round()).isEqualTo(2);
        assertThat(paused.ledger().missing()).isEqualTo(ROUND / 2);
        job.deposit(paused.ledger().missing());
        JobStatus result = job.cleanResult("a");
        assertThat(result.ledger().paid()).isEqualTo(Map.of(B, 3 * ROUND + ROUND / 2));
        requireBooked(result);
    }

    @Test
    void jobThatHasOnlyItsEstimateCompletesBesideACheat() {
        sim.host("a").cheats();
        sim.hosts("b", "c");
        SimulatedJob job = sim.start("{'hosts': {'min': 3}, 'verify': {'mode': 'full'}, " + PAY + "}");

        job.deposit(6 * ROUND);

        JobStatus result = job.cleanResult("a");
        assertThat(result.estimate().credits()).isEqualTo(6 * ROUND);
        assertThat(result.verification().coverage().full()).isEqualTo(9);
        requireBooked(result);
    }

    @Test
    void lostTasksEarnNothing() {
        sim.host("a").answers(TrainTask.class, (a, task) -> "garbage");
        sim.hosts("b");
        SimulatedJob job = sim.start("{'hosts': {'min': 2}, 'verify': {'mode': 'none'}, " + PAY + "}");

        job.deposit(PLENTY);

        assertThat(job.cleanResult().ledger().paid()).isEqualTo(Map.of(B, 3 * ROUND));
    }

    @ParameterizedTest
    @CsvSource({"STOPPED, 2", "CANCELLED, 1"})
    void escrowIsSettledHoweverTheOwnerEndsTheJob(JobState ending, int rounds) {
        sim.hosts("a");
        SimulatedJob job = sim.start("{'training': {'rounds': 100}, " + PAY + "}");
        job.deposit(PLENTY);
        job.await(status -> status.round() == 1);

        if (ending == JobState.STOPPED) {
            job.stop();
        } else {
            job.cancel();
        }

        JobStatus result = job.result();
        assertThat(result.state()).isEqualTo(ending);
        assertThat(result.ledger().paid()).isEqualTo(Map.of(A, rounds * ROUND));
        requireBooked(result);
    }

    @Test
    void jobThatDivergesAtOnceRefundsAll() {
        UnaryOperator<Boundary> diverged = boundary -> CheatsTest.withNorm(boundary, Double.POSITIVE_INFINITY);
        sim.host("a").declares(diverged);
        sim.owner.refereeReaches = diverged;
        SimulatedJob job = sim.start("{" + PAY + "}");

        job.deposit(PLENTY);

        JobStatus result = job.result();
        assertThat(result.state()).isEqualTo(JobState.FAILED);
        assertThat(result.ledger().refunded()).isEqualTo(PLENTY);
        requireBooked(result);
    }

    @Test
    void escrowAndEarningsAreCarriedIntoTheNextRun() {
        sim.hosts("a");
        SimulatedJob job = sim.start("{'shards': 1, " + PAY + "}");
        job.deposit(PLENTY);
        job.fillHistory();
        sim.runUntil(() -> job.runs() == 2);

        assertThat(job.deposit(1)).isEqualTo(PLENTY + 1);

        JobStatus result = job.cleanResult();
        assertThat(result.ledger().paid()).isEqualTo(Map.of(A, 3 * ROUND));
        requireBooked(result);
    }

    @Test
    void convictionInAnotherJobForfeitsWhatIsHeldEvenIfThisOneIsCancelled() {
        sim.hosts("a");
        SimulatedJob job = sim.start("{'verify': {'mode': 'none'}, " + PAY + "}");
        job.deposit(PLENTY);
        assertThat(job.await(status -> status.round() == 1).ledger().held()).isEqualTo(Map.of(A, ROUND));

        job.tellOfBan(sim.host("a"));
        job.cancel();

        assertThat(job.result().ledger().refunded()).isEqualTo(PLENTY);
    }

    @Test
    void freeJobTakesNoDeposit() {
        SimulatedJob free = sim.start("{}");
        free.await(JobState.AWAITING_HOSTS);

        assertThatThrownBy(() -> free.deposit(1)).rootCause().hasMessageContaining("has no price");
    }

    @Test
    void estimateTrainsNothingAndTouchesNoCredits() {
        FakeHost host = sim.host("a");

        WorkflowStub estimate =
                sim.start("JobEstimate", "estimate", sim.input("{'verify': {'mode': 'full'}, " + PAY + "}"));
        sim.runUntil(() -> sim.isClosed("estimate"));

        Forecast forecast = estimate.getResult(Forecast.class);
        assertThat(forecast.estimators()).containsExactly(A);
        assertThat(forecast.estimate().credits()).isEqualTo(6 * ROUND);
        assertThat(host.isFree()).isTrue();
        assertThat(host.received(GrantedTask.class)).isEmpty();
        assertThat(sim.books.save().entries()).as("the owner's first credits").isOne();
    }

    /** In full mode a replay is a whole shard-round too. */
    private long payForWholeShards(String name) {
        FakeHost host = sim.host(name);
        return Stream.concat(
                        host.received(TrainTask.class).stream()
                                .filter(task -> host.received(CallOff.class).stream()
                                        .noneMatch(off -> off.id().equals(task.id())))
                                .map(TrainTask::work),
                        host.received(ReplayTask.class).stream().map(ReplayTask::work))
                .mapToLong(work -> FakeOwner.FLOPS_PER_ROW * (work.shard() == 0 ? 480 : 479))
                .sum();
    }

    private void requireBooked(JobStatus result) {
        Books.Saved books = sim.books.save();
        assertThat(books.escrows()).isEmpty();
        result.ledger()
                .paid()
                .forEach((host, credits) ->
                        assertThat(books.balance(Accounts.host(host))).isEqualTo(credits));
        assertThat(books.balance(Accounts.OWNER))
                .isEqualTo(Simulation.OWNERS_CREDITS
                        - result.ledger().deposited()
                        + result.ledger().refunded());
    }
}
