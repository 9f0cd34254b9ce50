package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.assay.activities.registry.LedgerClient;
import dev.assay.workflow.Events;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class StragglersTest extends ProtocolTest {
    @Test
    void lateShardIsStartedAgainWithTheSameBitsAndOnlyTheWinnerIsPaid() throws Exception {
        Gate gate = new Gate(task -> true);
        cluster.host("a", null, gate);
        cluster.honest("b", "c");
        String job =
                "{'training': {'rounds': 1}, 'shards': 2, 'hosts': {'min': 3}, 'timeouts': {'late': '500ms'}, 'pay': {'creditsPerTflop': 1e8}}";

        JobStatus result = funded(job);

        Events events = Events.of(result);
        assertThat(events.all(Event.Reassigned.class))
                .extracting(moved -> moved.from().value(), Event.Reassigned::place, Event.Reassigned::late)
                .contains(tuple("a", new TaskPlace(1, 0, null), true));
        assertThat(events.all(Event.Overtaken.class))
                .extracting(overtaken -> overtaken.host().value(), Event.Overtaken::place)
                .contains(tuple("a", new TaskPlace(1, 0, null)));
        assertThat(events.losses()).doesNotContain(TaskLoss.Cause.DEADLINE);
        assertThat(result.reassignments()).isPositive();
        assertThat(result.reproducible()).isTrue();
        assertThat(result.verification().verified()).isTrue();
        assertThat(gate.calledOff.getCount()).isZero();
        assertThat(result.outcome().credits())
                .isPositive()
                .isLessThanOrEqualTo(result.estimate().credits());
    }

    @Test
    void matchingReplicasAreAllPaidAndAreSampledAsAnyResult() throws Exception {
        cluster.honest("a", "b");
        String job = "{'training': {'rounds': 1}, 'replicas': 2, 'hosts': {'min': 2}, 'pay': {'creditsPerTflop': 1e8}}";

        JobStatus result = funded(job);

        assertThat(result.verification().coverage()).isEqualTo(new Coverage(0, 3, 0));
        assertThat(result.outcome().verificationTflops())
                .isEqualTo(result.outcome().tflops());
        assertThat(result.reassignments()).isZero();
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

        JobStatus result = cluster.cleanResult(job);

        assertThat(result.rounds().get(0).included())
                .map(RoundStatus.Included::shard)
                .containsExactly(0, 2);
        assertThat(result.reproducible()).isFalse();
        assertThat(result.tradeOffs()).singleElement().asString().contains("another run may give other bits");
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

        JobStatus result = cluster.cleanResult(job);

        assertThat(result.rounds())
                .flatMap(RoundStatus::included)
                .containsExactly(included(0, "a", 0), included(0, "a", 0), included(1, "b", 2));
    }

    private JobStatus funded(String changes) throws Exception {
        new LedgerClient(cluster.client, cluster.vault).issue(new Funding(1_000_000, "test"));
        JobEntry job = cluster.start(changes);
        cluster.workflow(job).deposit(Json.MAPPER.valueToTree(1_000_000));
        return cluster.cleanResult(job);
    }

    private static RoundStatus.Included included(int shard, String host, int staleness) {
        return new RoundStatus.Included(shard, new HostName(host), staleness);
    }
}
