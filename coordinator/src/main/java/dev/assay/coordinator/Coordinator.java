package dev.assay.coordinator;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.assay.activities.owner.LinkMeter;
import dev.assay.activities.owner.Outages;
import dev.assay.activities.owner.OwnerTasks;
import dev.assay.activities.owner.RequestTasks;
import dev.assay.activities.owner.WaitingTasks;
import dev.assay.activities.registry.Archiver;
import dev.assay.activities.registry.BankTasks;
import dev.assay.activities.registry.ChainSettler;
import dev.assay.activities.registry.ChainTasks;
import dev.assay.activities.registry.HostDirectory;
import dev.assay.activities.registry.RecordKeeper;
import dev.assay.activities.registry.RunGuard;
import dev.assay.activities.registry.Settlers;
import dev.assay.activities.registry.SweepTasks;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.Identity;
import dev.assay.gateway.Gateway;
import dev.assay.orchestration.ByProtocol;
import dev.assay.orchestration.Workflows;
import dev.assay.store.BlobStore;
import dev.assay.store.Vault;
import dev.assay.temporal.metrics.TaskMeter;
import dev.assay.workflow.message.Queues;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.temporal.client.WorkflowClient;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running coordinator. It keeps no state of its own, so any number can serve one namespace. */
public final class Coordinator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);

    private final WorkerFactory workers;
    private final ManagedChannel channel;
    private final Gateway gateway;
    private final RecordKeeper records;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setNameFormat("records").setDaemon(true).build());
    private boolean copied;
    private final Outages outages = new Outages();
    private final LinkMeter meter = new LinkMeter();
    private final PrometheusRegistry metrics = new PrometheusRegistry();

    public Coordinator(Identity owner, WorkflowClient client, BlobStore store, Engines engines) {
        this(owner, client, store, engines, Settlers.NO_CHAIN);
    }

    /** The chain is asked for only by a job that pays in tokens. */
    public Coordinator(
            Identity owner, WorkflowClient client, BlobStore store, Engines engines, Supplier<ChainSettler> chain) {
        BlobStore recent = store.keepingRecent();
        Vault vault = new Vault(store, owner);
        Archiver archive = new Archiver(client, vault, chain);
        this.gateway = new Gateway(owner, client, recent, outages, meter);
        HostDirectory hosts = new HostDirectory(client, vault, gateway::presenceOf);
        this.records = new RecordKeeper(client, vault);
        metrics.register(new ClusterMetrics(client, vault, gateway));
        this.channel = client.getWorkflowServiceStubs().getRawChannel();

        this.workers = WorkerFactory.newInstance(
                client,
                WorkerFactoryOptions.newBuilder()
                        .setMaxWorkflowThreadCount(Workflows.MOST_THREADS)
                        .setWorkflowCacheSize(Workflows.MOST_CACHED)
                        .setWorkerInterceptors(new TaskMeter(metrics), new RunGuard(client, vault), gateway.news())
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
        main.registerActivitiesImplementations(
                new OwnerTasks(owner, recent, engines, client, outages, meter),
                archive,
                new BankTasks(owner, client, vault, chain),
                new ChainTasks(chain),
                new SweepTasks(client, vault),
                new WaitingTasks(hosts),
                new RequestTasks(owner, store, engines, client, chain));
        workers.newWorker(
                        Queues.ARCHIVE,
                        WorkerOptions.newBuilder()
                                .setMaxConcurrentActivityTaskPollers(1)
                                .build())
                .registerActivitiesImplementations(archive);
    }

    public void start() {
        try {
            ByProtocol.carryOver(workers.getWorkflowClient());
        } catch (StatusRuntimeException e) {
            LOG.warn(
                    "Cannot look for jobs of an earlier release. Any that runs keeps its old rules for now: {}",
                    e.getMessage());
        }
        workers.start();
        watchConnection(false);
        var unused = timer.scheduleWithFixedDelay(this::keepRecords, 0, 1, TimeUnit.MINUTES);
    }

    /** Opens the gateway unless it is open, and returns its port. */
    public int listen(InetSocketAddress address) throws IOException {
        int port = gateway.listen(address);
        // Hosts may have had no gateway until now.
        outages.note();
        return port;
    }

    /** The metrics of this process's tasks, and of the whole cluster. */
    public PrometheusRegistry metrics() {
        return metrics;
    }

    private void keepRecords() {
        try {
            records.restartArchives();
            records.windUpEndedSweeps();
            if (!copied) {
                records.copyToTheStore();
                copied = true;
            }
        } catch (RuntimeException e) {
            if (!timer.isShutdown()) {
                LOG.warn("Cannot look after the records, and will try again in a minute: {}", e.getMessage());
            }
        }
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
        timer.shutdownNow();
        gateway.close();
        workers.shutdownNow();
        workers.awaitTermination(3, TimeUnit.SECONDS);
    }
}
