package dev.assay.orchestration.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.status.JobStatus;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jspecify.annotations.Nullable;

/** Trains one model. Its workflow id is the job's id, and its task queue is {@link Queues#COORDINATOR}. */
@WorkflowInterface
public interface TrainingJob {
    String TYPE = "TrainingJob";

    /**
     * Runs the job.
     *
     * @param input the job file as JSON, with {@code data.packed}: what {@code assay check --json} prints
     * @param carried left out by whoever starts a job; the workflow passes it to itself when it continues as new
     */
    @WorkflowMethod
    JobStatus run(@Nullable JsonNode input, @Nullable JsonNode carried);

    @QueryMethod
    JobStatus status();

    /**
     * Moves the owner's credits into the job's escrow, and returns all that has been deposited.
     *
     * @param funding a number of credits, or a {@link Funding}; without an id of its own it has the update's
     */
    @UpdateMethod
    long deposit(@Nullable JsonNode funding);

    @UpdateValidatorMethod(updateName = "deposit")
    void checkDeposit(@Nullable JsonNode funding);

    /** Ends the job after the round under way, or at once if it is waiting for hosts or funds, and keeps the model. */
    @SignalMethod
    void stop();

    /** Another job has convicted this host. After the round under way it is dropped, and its work is replayed. */
    @SignalMethod
    void hostBanned(HostName host);
}
