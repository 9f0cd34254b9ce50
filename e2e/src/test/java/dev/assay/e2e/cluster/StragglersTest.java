package dev.assay.e2e.cluster;

import static dev.assay.e2e.cluster.TestCluster.notes;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.activities.Heartbeat;
import dev.assay.activities.registry.LedgerClient;
import dev.assay.audit.Recomputation;
import dev.assay.compute.model.Engines;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class StragglersTest extends ProtocolTest {
    @Test
    void lateShardIsStartedAgainWithTheSameBitsAndOnlyTheWinnerIsPaid() throws Exception {
        Gate gate = new Gate(task -> true);
        cluster.host("a", null, gate);
        cluster.honest("b", "c");
        String job =
                "{'shards': 2, 'hosts': {'min': 3}, 'timeouts': {'late': '500ms'}, 'pay': {'creditsPerTflop': 1e8}}";

        JobStatus result = cluster.requireClean(funded(job), job);

        assertThat(notes(result))
                .contains(
                        "round 1, shard 0, which is late, is reassigned from a to",
                        "a lost its task (round 1, shard 0): it was late")
                .doesNotContain("missed its deadline");
        assertThat(result.reassignments()).isPositive();
        assertThat(result.reproducible()).isTrue();
        assertThat(result.verification().verified()).isTrue();
        assertThat(gate.calledOff.getCount()).isZero();
        assertThat(result.outcome().credits())
                .isPositive()
                .isLessThanOrEqualTo(result.estimate().credits());
    }

    @Test
    void matchingReplicasAreAFullVerificationAndAreAllPaid() throws Exception {
        cluster.honest("a", "b");
        String job = "{'replicas': 2, 'hosts': {'min': 2}, 'pay': {'creditsPerTflop': 1e8}}";

        JobStatus result = cluster.requireClean(funded(job), job);

        assertThat(result.verification().coverage()).isEqualTo(new Coverage(9, 0, 0));
        assertThat(result.outcome().verificationTflops())
                .isEqualTo(result.outcome().tflops());
        assertThat(result.reassignments()).isZero();
    }

    @Test
    void replicaExposesOneFalseSegmentThatNoDrawWouldHit() throws Exception {
        cluster.drill("a", Drill.ONESEGMENT);
        cluster.honest("b");

        JobStatus result = cluster.runClean("{'replicas': 2, 'hosts': {'min': 2}, 'verify': {'rate': 1e-12}}", "a");

        assertThat(result.convictions().get(0).round()).isEqualTo(1);
    }

    @Test
    void replicaThatHangsIsNotWaitedFor() throws Exception {
        cluster.honest("a");
        cluster.host("b", null, new Gate(task -> true));

        JobStatus result = cluster.runClean("{'replicas': 2, 'hosts': {'min': 2}, 'timeouts': {'late': '300ms'}}");

        assertThat(notes(result)).doesNotContain("missed its deadline");
        assertThat(result.verification().verified()).isTrue();
    }

    @Test
    void quorumClosesRoundsWithoutTheSlowestAndTheAuditKnowsWhich() throws Exception {
        for (String name : List.of("a", "b", "c")) {
            cluster.host(
                    name,
                    null,
                    new Gate(task -> task.work().shard() == 1 && task.work().round() == 1));
        }
        JobEntry job = cluster.start(
                "{'sync': {'quorum': 2}, 'hosts': {'min': 3}, 'timeouts': {'late': '500ms'}, 'verify': {'mode': 'none'}}");

        JobStatus result = cluster.result(job);

        assertThat(result.state()).isEqualTo(JobState.COMPLETED);
        assertThat(result.rounds().get(0).included())
                .map(RoundStatus.Included::shard)
                .containsExactly(0, 2);
        assertThat(result.reproducible()).isFalse();
        assertThat(result.tradeOffs()).singleElement().asString().contains("another run may give other bits");
        recompute(job);
    }

    @Test
    void asyncMergesAStaleUpdateAndTheAuditTrainsItAgainFromItsOwnStart() throws Exception {
        Gate slow = new Gate(task -> task.work().round() == 1);
        Gate pause = new Gate(task -> task.work().round() == 3);
        cluster.host("a", null, pause);
        cluster.host("b", null, slow);
        JobEntry job = cluster.start(
                "{'shards': 2, 'sync': {'async': {'buffer': 1}}, 'hosts': {'min': 2}, 'verify': {'mode': 'none'}, 'codec': 'int8', 'aggregate': 'nesterov'}");
        cluster.awaitStatus(job, status -> status.round() == 2);
        slow.open();

        JobStatus result = cluster.result(job);

        assertThat(result.rounds())
                .flatMap(RoundStatus::included)
                .containsExactly(included(0, "a", 0), included(0, "a", 0), included(1, "b", 2));
        recompute(job);
    }

    @Test
    void asyncGivesUpWorkThatIsTooStale() throws Exception {
        Gate slow = new Gate(task -> true);
        cluster.honest("a");
        cluster.host("b", null, slow);

        JobStatus result = cluster.run(
                "{'shards': 2, 'sync': {'async': {'buffer': 1, 'maxStaleness': 1}}, 'hosts': {'min': 2}, 'verify': {'mode': 'none'}, 'training': {'rounds': 4}}");

        assertThat(result.state()).isEqualTo(JobState.COMPLETED);
        assertThat(result.rounds())
                .flatMap(RoundStatus::included)
                .allSatisfy(update -> assertThat(update.staleness()).isLessThanOrEqualTo(1));
        assertThat(slow.calledOff.getCount()).isZero();
    }

    @Test
    void cheatIsConvictedUnderAsyncAndTheModelHoldsNoneOfItsWork() throws Exception {
        cluster.drill("a", Drill.NOISE);
        cluster.honest("b", "c");
        JobEntry job =
                cluster.start("{'sync': {'async': {'buffer': 2}}, 'hosts': {'min': 3}, 'training': {'rounds': 6}}");

        assertThat(cluster.result(job).convictions())
                .map(conviction -> conviction.host().value())
                .containsExactly("a");
        recompute(job);
    }

    @Test
    void quorumOnTooFewHostsLeavesNoShardOutForEver() throws Exception {
        // Whichever shard the host gets second is held back until the round has closed.
        Set<Integer> begun = ConcurrentHashMap.newKeySet();
        cluster.host("a", null, new Gate(task -> !begun.add(task.work().round())));

        JobStatus result =
                cluster.run("{'sync': {'quorum': 1}, 'timeouts': {'late': '200ms'}, 'verify': {'mode': 'none'}}");

        assertThat(result.rounds())
                .flatMap(RoundStatus::included)
                .map(RoundStatus.Included::shard)
                .containsExactly(0, 1, 2);
    }

    @Test
    void cheatCannotSitOutItsDrawUntilAQuorumCloses() throws Exception {
        CountDownLatch committed = new CountDownLatch(1);
        cluster.host("a", Drill.NOISE, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Opened open(OpenTask task) {
                committed.countDown();
                Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(5));
                throw new IllegalStateException("it will not");
            }
        });
        cluster.host("b", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                Heartbeat.during(pulse -> Uninterruptibles.awaitUninterruptibly(committed, Duration.ofMinutes(1)));
                return super.train(task);
            }
        });

        JobStatus result = cluster.run(
                "{'shards': 2, 'hosts': {'min': 2}, 'sync': {'quorum': 1}, 'training': {'rounds': 1}, 'timeouts': {'late': '200ms'}, 'verify': {'segments': 30, 'checks': 15}}");

        assertThat(result.convictions())
                .map(conviction -> conviction.host().value())
                .containsExactly("a");
    }

    private JobStatus funded(String changes) throws Exception {
        new LedgerClient(cluster.client, cluster.vault).issue(new Funding(1_000_000, "test"));
        JobEntry job = cluster.start(changes);
        cluster.workflow(job).deposit(Json.MAPPER.valueToTree(1_000_000));
        return cluster.result(job);
    }

    private void recompute(JobEntry job) {
        new Recomputation(cluster.bundle(job), Engines.installed(Numerics.DEFAULT), line -> {})
                .fromStore(cluster.vault);
    }

    private static RoundStatus.Included included(int shard, String host, int staleness) {
        return new RoundStatus.Included(shard, new HostName(host), staleness);
    }
}
