package dev.assay.orchestration.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Federation;
import dev.assay.workflow.status.Finish;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import io.temporal.client.WorkflowStub;
import io.temporal.client.WorkflowUpdateHandle;
import io.temporal.client.WorkflowUpdateStage;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** A training job in a simulation, as its owner deals with it. */
public final class SimulatedJob {
    private final Simulation simulation;
    private final WorkflowStub started;
    private final TrainingJob workflow;
    private final JsonNode input;

    SimulatedJob(Simulation simulation, WorkflowStub started, JsonNode input) {
        this.simulation = simulation;
        this.started = started;
        this.workflow = simulation.client.newWorkflowStub(TrainingJob.class, id());
        this.input = input;
    }

    public String id() {
        return started.getExecution().getWorkflowId();
    }

    public JobStatus status() {
        return workflow.status();
    }

    /** Runs until the status is as wanted, and returns it. */
    public JobStatus await(Predicate<JobStatus> condition) {
        simulation.runUntil(() -> condition.test(status()));
        return status();
    }

    public JobStatus await(JobState state) {
        return await(status -> status.state() == state);
    }

    public void stop() {
        simulation.send(workflow::stop);
    }

    public void cancel() {
        simulation.send(WorkflowStub.fromTyped(workflow)::cancel);
    }

    /** As another job does when it convicts the host. */
    public void tellOfBan(FakeHost host) {
        simulation.owner.banned.add(host.name);
        simulation.send(() -> workflow.hostBanned(host.name));
    }

    /** Returns all that has been deposited, or throws the refusal. */
    public long deposit(Object funding) {
        WorkflowUpdateHandle<Long> update = WorkflowStub.fromTyped(workflow)
                .startUpdate("deposit", WorkflowUpdateStage.ACCEPTED, Long.class, funding);
        // The bank takes no time, so any later moment will do.
        simulation.runFor(Duration.ofMillis(1));
        return update.getResult();
    }

    /** Signals that the job ignores make it continue as new after this round, far sooner than rounds would. */
    public void fillHistory() {
        for (int i = 0; i < 9; i++) {
            simulation.send(() -> WorkflowStub.fromTyped(workflow).signal("filler", "x".repeat(1_000_000)));
        }
    }

    public int runs() {
        return simulation.runs(id()).size();
    }

    /** How the job ends, which a replay of its history has to give again. */
    public JobStatus result() {
        JobStatus replayed = simulation.lastStatus(started, JobStatus.class);
        if (replayed.state().hasModel()) {
            assertThat(replayed).isEqualTo(started.getResult(JobStatus.class));
        }
        assertThat(replayed.state().ended()).isTrue();
        return replayed;
    }

    /** The result of a job that has to complete with the honest model, and with exactly these convictions. */
    public JobStatus cleanResult(String... convicted) {
        return cleanResult(JobState.COMPLETED, convicted);
    }

    public JobStatus cleanResult(JobState state, String... convicted) {
        JobStatus result = result();
        String story = Json.pretty(result);
        assertThat(result.state()).as(story).isEqualTo(state);
        assertThat(result.convictions())
                .as(story)
                .map(conviction -> conviction.host().value())
                .containsExactlyInAnyOrder(convicted);
        JobSpec job = JobParser.parse(input);
        if (result.finish() == Finish.ROUNDS) {
            assertThat(result.rounds()).hasSize(job.training().rounds());
        }
        List<Integer> shardRows = job.isResident()
                ? result.federation().sites().stream()
                        .map(Federation.Site::countedRows)
                        .toList()
                : FakeOwner.shardRows(job.shards());
        assertThat(result.weightsSha256())
                .as(story)
                .isEqualTo(HashTraining.honestWeights(job, shardRows, result.rounds())
                        .get(result.modelRound()));
        assertThat(simulation.store.get(result.stored().weights(), HashTraining.Model.class))
                .contains(new HashTraining.Model(result.weightsSha256(), result.modelRound()));
        return result;
    }
}
