package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.FakeOwner;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.host.GrantedTask;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.work.ShardRound;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The order of a job's steps when it pays in tokens. The chain itself is tested in its own module. */
class TokenPaymentsTest {
    private static final String PAY = "'pay': {'creditsPerTflop': 1e12, 'settlement': 'evm', 'stake': 5}";
    private static final long PLENTY = 1_000_000_000;
    private static final long ROUND = FakeOwner.ROWS * FakeOwner.FLOPS_PER_ROW;

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void chequesAndReservationsCarryIntoTheNextRunAndAConvictKeepsItsCheque() {
        FakeHost cheat = sim.host("a");
        SimulatedJob job = sim.start("{'training': {'rounds': 6}, " + PAY + "}");
        job.deposit(PLENTY);
        job.await(status -> status.round() == 1);
        job.fillHistory();
        assertThat(job.await(status -> status.round() == 4).ledger().chain().cheques())
                .isEqualTo(Map.of(cheat.name, 2 * ROUND));

        cheat.cheats();
        sim.hosts("b");

        JobStatus result = job.cleanResult("a");
        assertThat(job.runs()).isEqualTo(2);
        assertThat(result.ledger().paid())
                .containsEntry(cheat.name, 2 * ROUND)
                .hasSize(2)
                .isEqualTo(result.ledger().chain().cheques());
        assertThat(sim.chain.held.hosts().get(cheat.name).convicted()).isTrue();
        assertThat(sim.books.balance(Accounts.cheques(cheat.name))).isEqualTo(2 * ROUND);
    }

    @Test
    void noTaskGoesOutWhileTheChainIsDownAndTheStatusSaysSo() {
        FakeHost host = sim.host("a");
        sim.chain.trouble = ApplicationFailure.newFailure("down", "Unavailable");
        SimulatedJob job = sim.start("{" + PAY + "}");
        job.deposit(PLENTY);

        job.await(status -> !Events.of(status).all(Event.ChainIsSlow.class).isEmpty());
        assertThat(host.received(GrantedTask.class)).isEmpty();
        sim.chain.trouble = null;

        assertThat(job.cleanResult().ledger().paid()).isEqualTo(Map.of(host.name, 3 * ROUND));
        assertThat(sim.chain.calls)
                .as("for nine tasks, with plenty to reserve ahead")
                .isLessThan(5);
    }

    @Test
    void jobWhoseEscrowWasEndedFromOutsideFailsAndPaysWhatWasEarned() {
        FakeHost host = sim.host("a");
        SimulatedJob job = sim.start("{'verify': {'mode': 'none'}, 'training': {'rounds': 6}, " + PAY + "}");
        job.deposit(job.await(JobState.AWAITING_FUNDS).estimate().credits());
        job.await(status -> status.round() == 1);

        sim.chain.trouble = FailureType.REFUSED.failure("it was ended");

        JobStatus result = job.result();
        assertThat(result.error()).isEqualTo("it was ended");
        assertThat(result.ledger().paid().get(host.name))
                .isBetween(ROUND, sim.chain.held.hosts().get(host.name).reserved());
    }

    @Test
    void jobThatIsCancelledWhileItWaitsForTheChainEnds() {
        sim.hosts("a", "b");
        sim.chain.trouble = ApplicationFailure.newFailure("down", "Unavailable");
        SimulatedJob job = sim.start("{" + PAY + "}");
        job.deposit(PLENTY);
        sim.runFor(Duration.ofSeconds(30));

        job.cancel();

        assertThat(job.result().state()).isEqualTo(JobState.CANCELLED);
        assertThat(job.result().ledger().refunded()).isEqualTo(PLENTY);
    }

    @Test
    void disputeIsReservedForAndBurnsTheLosersStake() {
        BiPredicate<ShardRound, Integer> lastStep = (work, segment) -> segment == work.segments() - 1;
        sim.host("a").fakes(lastStep).replaysFalsely(lastStep);
        sim.hosts("b", "c");
        SimulatedJob job = sim.start("{'shards': 1, 'hosts': {'min': 3}, 'verify': {'mode': 'full', 'segments': 2}, "
                + "'training': {'numerics': 'exact', 'rounds': 1, 'stepsPerRound': 100}, " + PAY + "}");
        job.deposit(PLENTY);

        assertThat(job.cleanResult("a").ledger().paid()).doesNotContainKey(sim.host("a").name);
        Chequebook.Line cheat = sim.chain.held.hosts().get(sim.host("a").name);
        assertThat(cheat.convicted()).isTrue();
        assertThat(cheat.reserved()).isGreaterThan(1_600 * FakeOwner.FLOPS_PER_ROW);
    }

    @Test
    void sitesAndReplicasAreReservedForAndPaid() {
        Stream.of("a", "b").forEach(name -> sim.host(name).holdsRows(480));

        requirePaidWithinTheEstimate(sim.startAtSites("{" + PAY + "}"));
        requirePaidWithinTheEstimate(sim.start("{'hosts': {'min': 2}, 'shards': 1, 'replicas': 2, " + PAY + "}"));
    }

    private void requirePaidWithinTheEstimate(SimulatedJob job) {
        job.deposit(job.await(JobState.AWAITING_FUNDS).estimate().credits());

        assertThat(job.cleanResult().ledger().paid())
                .hasSize(2)
                .allSatisfy((host, paid) -> assertThat(paid)
                        .isLessThanOrEqualTo(sim.chain.held.hosts().get(host).reserved()));
    }
}
