package io.temporal.internal.testservice;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.ForwardingFuture;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflowservice.v1.PollWorkflowTaskQueueRequest;
import io.temporal.api.workflowservice.v1.PollWorkflowTaskQueueResponse;
import io.temporal.internal.common.WorkflowExecutionUtils;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Temporal's time-skipping test server, moved on step by step from one thread.
 *
 * <p>By itself that server skips time only while no activity is open, and a job always has an offer open. It also
 * wedges when an activity ends while a workflow task is cancelling it. So here activities and timers take turns with
 * workflow tasks. The server's clock and queues are not public, which is why this class is in its package.
 */
public final class SteppedServer implements AutoCloseable {
    private static final Duration LONGEST_STEP = Duration.ofMinutes(1);

    private final SteppedClock clock = new SteppedClock();
    private final Store store = new Store();
    private final TestWorkflowService service =
            new TestWorkflowService(store, new TestVisibilityStoreImpl(), new TestNexusEndpointStoreImpl(), clock);
    private final ExecutorService requests = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            new ThreadPoolExecutor.DiscardPolicy());
    private final Server server;
    private final ManagedChannel channel;

    /** Held while activities and timers have their turn. No workflow task starts meanwhile. */
    private final Object turn = new Object();

    private final List<ActivityCall> queued = new ArrayList<>();
    private final Set<ExecutionId> deciding = new HashSet<>();
    private final List<String> failedWorkflowTasks = new ArrayList<>();
    private final Map<WorkflowExecution, Boolean> closed = new LinkedHashMap<>();
    private int startingChildren;

    public SteppedServer() throws IOException {
        String name = InProcessServerBuilder.generateName();
        server = InProcessServerBuilder.forName(name)
                .executor(requests)
                .addService(service)
                .build()
                .start();
        channel = InProcessChannelBuilder.forName(name).directExecutor().build();
    }

    /** For clients and workflow workers. Activities are not polled for, but taken from {@link #takeActivities}. */
    public ManagedChannel channel() {
        return channel;
    }

    public long now() {
        return clock.getClock().getAsLong();
    }

    /** Makes sure that the clock stops after so long. */
    public void wakeAfter(Duration delay) {
        clock.schedule(delay, () -> {});
    }

    /**
     * Lets the activities act or, if they say that they had nothing to do, skips to the next timer. Returns once the
     * workflows have answered that.
     */
    public void step(BooleanSupplier activities) {
        awaitWorkflows();
        synchronized (turn) {
            if (!activities.getAsBoolean()) {
                clock.skipToNextTimer();
            }
        }
        awaitWorkflows();
    }

    /** Returns once every workflow is waiting for something. */
    public synchronized void awaitWorkflows() {
        long deadline = System.nanoTime() + LONGEST_STEP.toNanos();
        while (failedWorkflowTasks.isEmpty() && (!deciding.isEmpty() || startingChildren > 0)) {
            assertThat(deadline - System.nanoTime())
                    .as("time left for a workflow task")
                    .isPositive();
            try {
                wait(1_000);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
        assertThat(failedWorkflowTasks).as("failed workflow tasks").isEmpty();
    }

    /** The activities that have been scheduled since the last call. */
    public synchronized List<ActivityCall> takeActivities() {
        List<ActivityCall> taken = List.copyOf(queued);
        queued.clear();
        return taken;
    }

    /** The runs of a workflow, in order. */
    public synchronized List<WorkflowExecution> runs(String workflowId) {
        return closed.keySet().stream()
                .filter(run -> run.getWorkflowId().equals(workflowId))
                .toList();
    }

    /** Whether its last run has closed. */
    public synchronized boolean isClosed(String workflowId) {
        return runs(workflowId).stream().allMatch(closed::get);
    }

    @Override
    public void close() {
        channel.shutdownNow();
        server.shutdownNow();
        // A poll that outlives the service prints a stack trace.
        requests.shutdownNow();
        assertThat(Uninterruptibles.awaitTerminationUninterruptibly(requests, LONGEST_STEP))
                .isTrue();
        service.close();
    }

    private synchronized void observe(RequestContext change, List<TestWorkflowStore.ActivityTask> activities) {
        activities.forEach(task -> queued.add(new ActivityCall(change.getWorkflowMutableState(), task)));
        closed.putIfAbsent(change.getExecution(), false);
        for (HistoryEvent event : change.getEvents()) {
            switch (event.getEventType()) {
                case EVENT_TYPE_WORKFLOW_TASK_SCHEDULED -> deciding.add(change.getExecutionId());
                case EVENT_TYPE_WORKFLOW_TASK_COMPLETED -> deciding.remove(change.getExecutionId());
                case EVENT_TYPE_WORKFLOW_TASK_FAILED -> failedWorkflowTasks.add(event.toString());
                case EVENT_TYPE_START_CHILD_WORKFLOW_EXECUTION_INITIATED -> startingChildren++;
                case EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_STARTED -> startingChildren--;
                default -> {}
            }
            if (WorkflowExecutionUtils.isWorkflowExecutionClosedEvent(event)) {
                closed.put(change.getExecution(), true);
                deciding.remove(change.getExecutionId());
            }
        }
        notifyAll();
    }

    private final class Store extends TestWorkflowStoreImpl {
        Store() {
            super(clock);
        }

        @Override
        public long save(RequestContext change) {
            List<ActivityTask> activities = List.copyOf(change.getActivityTasks());
            change.getActivityTasks().clear();
            long nextEventId = super.save(change);
            observe(change, activities);
            return nextEventId;
        }

        @Override
        public Future<PollWorkflowTaskQueueResponse.Builder> pollWorkflowTaskQueue(PollWorkflowTaskQueueRequest poll) {
            return new ForwardingFuture.SimpleForwardingFuture<>(super.pollWorkflowTaskQueue(poll)) {
                @Override
                public PollWorkflowTaskQueueResponse.Builder get() throws InterruptedException, ExecutionException {
                    PollWorkflowTaskQueueResponse.Builder task = super.get();
                    synchronized (turn) {
                        return task;
                    }
                }
            };
        }
    }
}
