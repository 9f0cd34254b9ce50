package dev.assay.temporal.local;

import dev.assay.temporal.connection.TemporalConnection;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityOptions;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** A worker whose workflow counts, one activity a step, until it is told to finish. */
public final class Counting implements AutoCloseable {
    private static final String QUEUE = "counting";

    /** Whoever holds it keeps a step running, just after its heartbeat. */
    final ReentrantLock gate = new ReentrantLock();

    final TemporalConnection connection;
    private final WorkerFactory workers;

    Counting(int port) {
        connection = TemporalConnection.local("127.0.0.1:" + port, DefaultDataConverter.STANDARD_INSTANCE, "counting");
        workers = WorkerFactory.newInstance(connection.client());
        Worker worker = workers.newWorker(QUEUE);
        worker.registerWorkflowImplementationTypes(CountWorkflow.class);
        worker.registerActivitiesImplementations(new GatedStep());
        workers.start();
    }

    Count start(String id) {
        Count count = connection
                .client()
                .newWorkflowStub(
                        Count.class,
                        WorkflowOptions.newBuilder()
                                .setWorkflowId(id)
                                .setTaskQueue(QUEUE)
                                .build());
        WorkflowClient.start(count::run);
        return count;
    }

    @Override
    public void close() {
        workers.shutdownNow();
        connection.close();
        workers.awaitTermination(5, TimeUnit.SECONDS);
    }

    @WorkflowInterface
    public interface Count {
        @WorkflowMethod
        int run();

        @SignalMethod
        void finish();

        @QueryMethod
        int reached();
    }

    @ActivityInterface
    public interface Step {
        int after(int number);
    }

    public static final class CountWorkflow implements Count {
        private final Step step = Workflow.newActivityStub(
                Step.class,
                ActivityOptions.newBuilder()
                        .setStartToCloseTimeout(Duration.ofSeconds(10))
                        .build());
        private int number;
        private boolean finished;

        @Override
        public int run() {
            do {
                number = step.after(number);
            } while (!finished);
            return number;
        }

        @Override
        public void finish() {
            finished = true;
        }

        @Override
        public int reached() {
            return number;
        }
    }

    private final class GatedStep implements Step {
        @Override
        public int after(int number) {
            Activity.getExecutionContext().heartbeat("at " + number);
            gate.lock();
            try {
                return number + 1;
            } finally {
                gate.unlock();
            }
        }
    }
}
