package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.orchestration.activity.HostActivities.CallOff;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.round.ShardGroup;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.FakeOwner;
import dev.assay.orchestration.simulation.HashTraining;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Examples;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Jobs with more shards than one workflow runs. */
class GroupsTest {
    private static final String JOB =
            "{'shards': 260, 'hosts': {'min': %d}, 'training': {'rounds': 1, 'stepsPerRound': 10}, 'verify': {'mode': 'full', 'rate': 0.2}%s}";

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void groupsSurviveACheatAndADeadHostAndEveryRowIsPaidOnce() {
        List<FakeHost> hosts = IntStream.range(0, 40)
                .mapToObj(number -> sim.host("host-" + number))
                .toList();
        hosts.get(3).uploads(update -> update.withWeights(Examples.hash("other")));
        SimulatedJob job = sim.start(JOB.formatted(40, ", 'pay': {'creditsPerTflop': 1e9}"));
        job.deposit(1_000_000);
        sim.runUntil(() -> !hosts.get(7).received(TrainTask.class).isEmpty());
        assertThat(job.status().state()).isEqualTo(JobState.TRAINING);
        hosts.get(7).die();

        JobStatus result = job.cleanResult("host-3");

        // A row is worth one credit.
        long replayed = hosts.stream()
                .flatMap(host -> host.received(ReplayTask.class).stream())
                .mapToLong(task -> 10L * FakeOwner.rowsOf(task.id().shard(), 260))
                .sum();
        assertThat(replayed).isPositive();
        assertThat(result.outcome().credits()).isEqualTo(result.rounds().get(0).rows() + replayed);
        assertThat(result.ledger().paid()).doesNotContainKeys(hosts.get(3).name, hosts.get(7).name);
        assertThat(result.reassignments()).isPositive();
        assertThat(sim.store.all(HashTraining.Update.class))
                .as("all but the cheat's are freed")
                .hasSize(1);
    }

    @Test
    void jobThatIsCancelledEndsItsGroupsAndFreesItsHosts() {
        FakeHost host = sim.host("a").holdsBack(TrainTask.class, task -> true);
        SimulatedJob job = sim.start(JOB.formatted(1, ""));
        sim.runUntil(() -> !host.received(TrainTask.class).isEmpty());

        job.cancel();

        assertThat(job.result().state()).isEqualTo(JobState.CANCELLED);
        assertThat(host.received(CallOff.class)).hasSize(1);
        assertThat(host.isFree()).isTrue();
    }

    @Test
    void hostThatAGroupConvictedIsDroppedEvenIfTheGroupLeavesNoReport() {
        try (Simulation failing = new Simulation(new FailingGroups())) {
            FakeHost cheat = failing.host("a").uploads(update -> update.withWeights(Examples.hash("other")));
            failing.host("b").holdsBack(TrainTask.class, task -> !failing.owner.banned.contains(cheat.name));
            SimulatedJob job = failing.start(JOB.formatted(2, ""));
            failing.runUntil(() -> failing.owner.banned.contains(cheat.name));

            int given = cheat.received(TrainTask.class).size();

            JobStatus status = job.await(now -> !now.hosts().contains(cheat.name));

            assertThat(status.convictions())
                    .as("the report that named it is lost")
                    .isEmpty();
            assertThat(cheat.received(TrainTask.class)).hasSize(given);
        }
    }

    @Test
    void hostThatIsOnlyRevokedIsNotTakenForAConvictWhenItsGroupLeavesNoReport() {
        try (Simulation failing = new Simulation(new FailingGroups())) {
            FakeHost host = failing.host("a");
            SimulatedJob job = failing.start(JOB.formatted(1, ""));
            failing.runUntil(() -> !host.received(TrainTask.class).isEmpty());
            failing.owner.revoked.add(host.name);

            // A group has up to 64 shards.
            failing.runUntil(() -> host.received(TrainTask.class).size() > 64 || host.isFree());

            assertThat(job.status().hosts()).containsExactly(host.name);
        }
    }

    /** Each group does its work, and then fails. */
    private static final class FailingGroups extends WorkerInterceptorBase {
        @Override
        public WorkflowInboundCallsInterceptor interceptWorkflow(WorkflowInboundCallsInterceptor next) {
            return new WorkflowInboundCallsInterceptorBase(next) {
                @Override
                public WorkflowOutput execute(WorkflowInput input) {
                    WorkflowOutput output = super.execute(input);
                    if (Workflow.getInfo().getWorkflowType().equals(ShardGroup.TYPE)) {
                        throw ApplicationFailure.newNonRetryableFailure("no report", "Test");
                    }
                    return output;
                }
            };
        }
    }
}
