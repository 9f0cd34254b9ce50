package dev.assay.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.owner.Claim;
import dev.assay.workflow.status.Assurance;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Conviction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code assay verify}: the second job in a simulation, and the evidence of both. */
class RepetitionTest {
    private static final String UNCHECKED = "'shards': 2, 'hosts': {'min': 3}, 'verify': {'rate': 1e-12}";

    @AutoClose
    private final Simulation sim = new Simulation();

    @BeforeEach
    void threeHosts() {
        sim.hosts("a", "b", "c");
    }

    @Test
    void trueJobIsRepeatedOnceByOtherHostsWhoArePaidForIt(@TempDir Path folder) throws IOException {
        SimulatedJob first = sim.start("{" + UNCHECKED + ", 'pay': {'creditsPerTflop': 1e12}}");
        first.deposit(1_000_000_000);
        JobStatus trained = first.cleanResult();
        SimulatedJob second = repeat(first);
        second.await(JobState.AWAITING_FUNDS);
        second.deposit(second.status().ledger().missing());

        JobStatus repeated = second.cleanResult();

        assertThat(repeated.verification().coverage()).isEqualTo(new Coverage(6, 0, 0));
        assertThat(repeated.outcome().credits()).isEqualTo(trained.outcome().credits());
        assertThat(Stream.of("a", "b", "c").map(sim::host))
                .allSatisfy(host -> assertThat(host.received(TrainTask.class))
                        .map(task -> task.work().place())
                        .doesNotHaveDuplicates());
        Path file = Files.write(
                folder.resolve("audit.zip"),
                BundleFile.write(bundle(first).repeatedBy(bundle(second)), sim.owner.identity));
        assertThat(Audit.check(BundleFile.read(file), null).repetition())
                .isEqualTo(new VerifyResult(
                        first.id(), trained.weightsSha256(), second.id(), Assurance.FULL, List.of(), null, null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", 'codec': 'int8'"})
    void falseSegmentThatSlippedThroughConvictsItsTrainerAndTheSecondJobHasTheTrueModel(String more) {
        sim.host("a").fakes((work, segment) -> work.round() == 2 && segment == 4);
        SimulatedJob first = sim.start("{" + UNCHECKED + more + "}");
        assertThat(first.result().convictions()).isEmpty();
        // Honest from now on, so that only what it signed before can convict it.
        sim.host("a").fakes((work, segment) -> false);
        SimulatedJob second = repeat(first);

        JobStatus repaired = second.cleanResult("a");

        VerifyResult verdict =
                Audit.check(bundle(first).repeatedBy(bundle(second)), null).repetition();
        assertThat(verdict.repaired()).isEqualTo(second.id());
        assertThat(verdict.assurance()).isEqualTo(Assurance.NONE);
        assertThat(verdict.convictions())
                .extracting(Conviction::round, Conviction::shard)
                .containsExactly(tuple(2, 0));
        assertThat(repaired.verification().assurance()).isEqualTo(Assurance.FULL);
    }

    @Test
    void cheatInTheSecondJobIsConvictedAndTheFirstTrainerIsNot() {
        SimulatedJob first =
                sim.start("{'shards': 1, 'hosts': {'min': 3, 'only': ['a', 'b', 'c']}, 'training': {'rounds': 2}}");
        first.cleanResult();
        sim.host("b").cheats();
        sim.host("c").die();

        JobStatus repeated = repeat(first).cleanResult("b");

        assertThat(VerifyResult.of(first.result(), repeated).assurance()).isEqualTo(Assurance.FULL);
    }

    @Test
    void firstTrainerAloneDoesNotBearItselfOut() {
        sim.host("b").die();
        sim.host("c").die();
        sim.host("a").cheats();
        SimulatedJob first = sim.start("{'shards': 1, 'verify': {'mode': 'none'}}");
        first.result();

        SimulatedJob second = repeat(first);
        second.await(status -> status.state().ended() || !status.convictions().isEmpty());
        sim.host("b").restart();

        second.cleanResult("a");
    }

    @Test
    void firstTrainerThatOvertakesTheDrawnHostMeetsTheRefereeAndNoSecondLot() {
        sim.host("c").die();
        FakeHost a = sim.host("a").fakes((work, segment) -> work.round() == 2);
        SimulatedJob first = sim.start(
                "{'shards': 1, 'hosts': {'min': 2}, 'verify': {'mode': 'none'}, 'timeouts': {'late': '1s'}, 'training': {'rounds': 2}}");
        first.result();
        FakeHost drawn = sim.host("b")
                .holdsBack(TrainTask.class, task -> task.work().round() == 2 && sim.owner.banned.isEmpty());

        repeat(first).cleanResult("a");

        assertThat(a.received(TrainTask.class)).hasSize(3);
        assertThat(drawn.received(ReplayTask.class)).isEmpty();
    }

    @Test
    void falseInnerBoundaryOfTheSecondTrainerDoesNotConvictTheFirst() {
        sim.host("c").die();
        SimulatedJob first = sim.start("{'shards': 1, 'hosts': {'min': 2}, 'training': {'rounds': 1}}");
        first.cleanResult();
        sim.host("b")
                .declares(end -> end.index() == 3 ? new Boundary(3, end.weights(), end.optimizer(), 2) : end)
                .uploads(update -> update.measuring(1, 0, 9));

        repeat(first).cleanResult("b");
    }

    @Test
    void accompliceThatIsThereAloneIsNotBelieved() {
        sim.host("a").cheats();
        SimulatedJob first =
                sim.start("{'shards': 1, 'hosts': {'min': 3}, 'verify': {'mode': 'none'}, 'training': {'rounds': 1}}");
        first.result();
        sim.host("a").die();
        sim.host("b").cheats();
        sim.host("c").die();

        SimulatedJob second = repeat(first);
        second.await(status -> status.state().ended() || !status.convictions().isEmpty());
        sim.host("c").restart();

        second.cleanResult("a", "b");
    }

    @Test
    void stoppedJobIsRepeatedAsFarAsItCame() {
        SimulatedJob first = sim.start("{'training': {'rounds': 50, 'schedule': 'cosine'}}");
        first.await(status -> status.round() == 2);
        first.stop();
        JobStatus stopped = first.cleanResult(JobState.STOPPED);
        SimulatedJob second = repeat(first);

        assertThat(second.cleanResult().round()).isEqualTo(stopped.round());
        assertThat(Audit.check(bundle(first).repeatedBy(bundle(second)), null)
                        .repetition()
                        .assurance())
                .isEqualTo(Assurance.FULL);
    }

    @Test
    void asyncJobIsRepeatedWithTheUpdatesThatItsRoundsHad() {
        sim.host("b").slowerBy(2);
        SimulatedJob first =
                sim.start("{" + UNCHECKED + ", 'sync': {'async': {'buffer': 1}}, 'training': {'rounds': 6}}");
        JobStatus trained = first.cleanResult();

        JobStatus repeated = repeat(first).cleanResult();

        assertThat(trained.rounds()).flatMap(RoundStatus::included).anyMatch(update -> update.staleness() > 0);
        assertThat(repeated.weightsSha256()).isEqualTo(trained.weightsSha256());
    }

    @Test
    void repetitionOfAnotherJobOrWithOtherClaimsFailsTheAudit() {
        SimulatedJob first = sim.start("{}");
        first.cleanResult();
        SimulatedJob other = sim.start("{}");
        other.cleanResult();
        Bundle ofTheOther = bundle(repeat(other));
        Bundle misinformed = bundle(repeat(first, claims -> claims.subList(1, claims.size())));

        assertThatThrownBy(() -> Audit.check(bundle(first).repeatedBy(ofTheOther), null))
                .hasMessageContaining("not a completed repetition of this job");
        assertThatThrownBy(() -> Audit.check(bundle(first).repeatedBy(misinformed), null))
                .hasMessageContaining("what the first trainers signed");
    }

    private SimulatedJob repeat(SimulatedJob first) {
        return repeat(first, claims -> claims);
    }

    private SimulatedJob repeat(SimulatedJob first, UnaryOperator<List<Claim>> change) {
        Repetition repetition = new Repetition(bundle(first));
        return sim.start(
                repetition.input(sim.store.put(change.apply(repetition.claims()).toArray(Claim[]::new), 100)));
    }

    private Bundle bundle(SimulatedJob job) {
        return SimulatedBundles.of(sim, job);
    }
}
