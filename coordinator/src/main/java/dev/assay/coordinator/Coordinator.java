package dev.assay.coordinator;

import dev.assay.gateway.Gateway;
import dev.assay.orchestration.Workflows;
import dev.assay.orchestration.activity.ArchiveActivities;
import dev.assay.orchestration.activity.BankActivities;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.activity.RequestActivities;
import dev.assay.owner.Outages;
import dev.assay.temporal.metrics.TaskMeter;
import dev.assay.workflow.message.Queues;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.temporal.client.WorkflowClient;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A running coordinator. It keeps no state of its own, so any number can serve one namespace. */
public final class Coordinator implements AutoCloseable {
    // A job has a workflow thread for each shard, each verifier and each open offer.
    private static final int WORKFLOW_THREADS = 5_000;

    private final WorkerFactory workers;
    private final ManagedChannel channel;
    private final Outages outages;
    private final Gateway gateway;

    Coordinator(
            WorkflowClient client,
            OwnerActivities owner,
            ArchiveActivities archive,
            BankActivities bank,
            RequestActivities requests,
            Outages outages,
            Gateway gateway,
            TaskMeter meter) {
        this.gateway = gateway;
        this.channel = client.getWorkflowServiceStubs().getRawChannel();
        this.outages = outages;
        this.workers = WorkerFactory.newInstance(
                client,
                WorkerFactoryOptions.newBuilder()
                        .setMaxWorkflowThreadCount(WORKFLOW_THREADS)
                        .setWorkerInterceptors(meter)
                        .build());
        Worker main = workers.newWorker(
                Queues.COORDINATOR,
                WorkerOptions.newBuilder()
                        .setMaxHeartbeatThrottleInterval(Duration.ofSeconds(2))
                        // On a machine whose cores are all training, loading classes can outlast the default second.
                        .setDefaultDeadlockDetectionTimeout(
                                Duration.ofSeconds(9).toMillis())
                        .setStickyQueueScheduleToStartTimeout(Duration.ofSeconds(2))
                        .build());
        Workflows.register(main);
        main.registerActivitiesImplementations(owner, archive, bank, requests);
        workers.newWorker(
                        Queues.ARCHIVE,
                        WorkerOptions.newBuilder()
                                .setMaxConcurrentActivityTaskPollers(1)
                                .build())
                .registerActivitiesImplementations(archive);
    }

    public void start() {
        workers.start();
        watchConnection(false);
    }

    /** Opens the gateway unless it is open, and returns its port. */
    public int listen(InetSocketAddress address) throws IOException {
        int port = gateway.listen(address);
        // Hosts may have had no gateway until now.
        outages.note();
        return port;
    }

    /** Notes when the server goes and when it is back, since hosts time out for that through no fault of theirs. */
    private void watchConnection(boolean wasDown) {
        ConnectivityState state = channel.getState(false);
        boolean down = state == ConnectivityState.TRANSIENT_FAILURE || (wasDown && state != ConnectivityState.READY);
        if (down || wasDown) {
            outages.note();
        }
        if (state != ConnectivityState.SHUTDOWN) {
            channel.notifyWhenStateChanged(state, () -> watchConnection(down));
        }
    }

    @Override
    public void close() {
        gateway.close();
        workers.shutdownNow();
        workers.awaitTermination(3, TimeUnit.SECONDS);
    }
}
