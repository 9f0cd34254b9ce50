package dev.assay.orchestration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.orchestration.inference.InferenceJobWorkflow;
import dev.assay.orchestration.job.JobEstimate;
import dev.assay.orchestration.job.JobEstimateWorkflow;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.orchestration.job.TrainingJobWorkflow;
import dev.assay.orchestration.protocol1.ProtocolOne;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.JobStatus;
import io.temporal.client.WorkflowClient;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInit;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs each workflow with the code of its protocol. A run writes the number into its history with its first task, and a
 * history without one is of protocol 1.
 */
public final class ByProtocol<T> {
    private final Supplier<T> one;
    private final Supplier<T> today;
    private @Nullable T chosen;

    private ByProtocol(Supplier<T> one, Supplier<T> today) {
        this.one = one;
        this.today = today;
    }

    /** Has the running jobs of protocol 1 go on under today's rules. A coordinator does so before it takes any task. */
    public static void carryOver(WorkflowClient client) {
        ProtocolOne.carryOver(client);
    }

    /** Not in a constructor: the first call yields, and an update that came meanwhile would find no handler. */
    private T choose() {
        if (chosen == null) {
            int protocol = Workflow.getVersion("protocol", Workflow.DEFAULT_VERSION, JobStatus.PROTOCOL);
            chosen = Objects.requireNonNullElseGet(chosen, protocol == Workflow.DEFAULT_VERSION ? one : today);
        }
        return chosen;
    }

    /** For a query, which may write nothing. */
    private T chosen() {
        if (chosen == null) {
            throw new IllegalStateException("the workflow has not begun");
        }
        return chosen;
    }

    public static final class Job implements TrainingJob {
        private final ByProtocol<TrainingJob> job;

        @WorkflowInit
        public Job(@Nullable JsonNode input, @Nullable JsonNode carried) {
            job = new ByProtocol<>(
                    () -> ProtocolOne.training(input, carried),
                    () -> new TrainingJobWorkflow(input, ProtocolOne.upgrade(input, carried)));
        }

        @Override
        public JobStatus run(@Nullable JsonNode input, @Nullable JsonNode carried) {
            return job.choose().run(input, carried);
        }

        @Override
        public JobStatus status() {
            return job.chosen().status();
        }

        @Override
        public long deposit(@Nullable JsonNode funding) {
            return job.choose().deposit(funding);
        }

        /** A deposit that comes with the first task is checked by the update itself. */
        @Override
        public void checkDeposit(@Nullable JsonNode funding) {
            if (job.chosen != null) {
                job.chosen.checkDeposit(funding);
            }
        }

        @Override
        public void stop() {
            job.choose().stop();
        }

        @Override
        public void hostBanned(HostName host) {
            // A signal from Temporal's own tools may lack its argument.
            if (host != null) {
                job.choose().hostBanned(host);
            }
        }
    }

    public static final class Estimate implements JobEstimate {
        @Override
        public Forecast run(@Nullable JsonNode input) {
            return new ByProtocol<JobEstimate>(ProtocolOne::estimate, JobEstimateWorkflow::new)
                    .choose()
                    .run(input);
        }
    }

    public static final class Request implements InferenceJob {
        private final ByProtocol<InferenceJob> request =
                new ByProtocol<>(ProtocolOne::inference, InferenceJobWorkflow::new);

        @Override
        public RequestStatus run(@Nullable JsonNode input) {
            return request.choose().run(input);
        }

        @Override
        public RequestStatus status() {
            return request.chosen().status();
        }
    }
}
