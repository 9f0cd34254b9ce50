package dev.assay.host;

import com.google.common.base.Suppliers;
import dev.assay.activities.host.AvailabilityTasks;
import dev.assay.activities.host.CheckpointFolder;
import dev.assay.activities.host.DeviceLock;
import dev.assay.activities.host.HostTasks;
import dev.assay.activities.host.KeptCheckpoints;
import dev.assay.activities.host.LeaseSlot;
import dev.assay.activities.host.Models;
import dev.assay.activities.host.Workspace;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.ModelFolders;
import dev.assay.crypto.Identity;
import dev.assay.dataset.ChunkCache;
import dev.assay.executor.drill.Cheat;
import dev.assay.executor.drill.Drill;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.gateway.wire.Invitation;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.site.ResidentData;
import dev.assay.store.CachedStore;
import dev.assay.store.MeteredStore;
import dev.assay.store.Vault;
import dev.assay.store.folder.FolderCache;
import dev.assay.temporal.metrics.TaskMeter;
import dev.assay.workflow.message.HostName;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.temporal.common.interceptors.WorkerInterceptor;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A running host. */
public final class Host implements AutoCloseable {
    // The owner asks for checkpoints as soon as it has inspected the upload, and then releases a host that is leaving.
    private static final Duration LAST_OPENING = Duration.ofSeconds(10);

    private final GatewayLogin login;
    private final GatewayLink link;
    private final WorkerFactory workers;
    private final LeaseSlot slot;
    private final AvailabilityTasks availability;
    private final Housekeeping housekeeping;
    private final HostFolder folder;
    private final MeteredStore traffic;
    private final Earnings earnings;
    private final TokenPay tokens;
    private final HostMonitor monitor;
    private final PrometheusRegistry metrics = new PrometheusRegistry();

    /** Takes the host's folder, and does not connect yet. The engines have the executors that it allows, and no others. */
    public Host(HostSettings settings, Engines engines) throws IOException {
        this(settings, engines, (tasks, identity) -> tasks);
    }

    /** The same for a host that serves what the function makes of its tasks and its keys. */
    public Host(HostSettings settings, Engines allowed, BiFunction<HostActivities, Identity, HostActivities> served)
            throws IOException {
        HostName name = settings.name();
        Policy policy = settings.policy();
        folder = new HostFolder(settings.folder());
        Engines engines = allowed.with(new ModelFolders(
                new FolderCache(folder.resolve("models").toAbsolutePath(), policy.modelCacheBytes(), Duration.ZERO),
                null));
        Identity identity = folder.identity();
        slot = new LeaseSlot(policy.slotLock() == null ? DeviceLock.UNSHARED : new SlotFile(policy.slotLock(), name));

        OpenTasks open = new OpenTasks(folder.resolve("tasks"), name);
        link = new GatewayLink(settings.gateway(), settings.certificate(), name, identity, open);
        JobLogs logs = new JobLogs(folder.resolve("logs"), link);
        CurrentTask current = new CurrentTask(identity, logs);
        RemoteStore store = new RemoteStore(link, current, settings.ipfs());
        traffic = new MeteredStore(store);
        earnings = new Earnings(link, name, settings.folder());

        ResidentData resident = new ResidentData(settings.datasets(), folder.resolve("scratch"));
        Vault cached = new Vault(new CachedStore(traffic, folder.resolve("cache"), policy.cacheBytes()), identity);
        Workspace workspace = new Workspace(
                ChunkCache.streaming(cached),
                new KeptCheckpoints(
                        new CheckpointFolder(folder.resolve("checkpoints"), identity), policy.checkpointBytes()),
                engines,
                resident,
                policy.keepData());
        Models models = settings.drill() == null
                ? new Models(engines)
                : new DrilledModels(engines, new Cheat(settings.drill(), new Random()));
        HostTasks tasks = new HostTasks(
                identity,
                traffic,
                models,
                engines,
                policy.conditions().rivals(),
                slot,
                workspace,
                Suppliers.memoizeWithExpiration(new LinkProbe(link)::measure, LinkProbe.BELIEVED_FOR));
        availability = new AvailabilityTasks(name, identity, engines, policy.conditions(), slot, tasks);

        PayeeBooks books = new PayeeBooks(settings.folder());
        tokens = new TokenPay(
                name, identity, settings.tokens(), policy.conditions().lowestPrice(), books, link, slot);
        PayGuard guard =
                new PayGuard(settings.tokens(), policy.conditions().tokensOnly(), books, link, store::uploadsBegun);
        List<WorkerInterceptor> interceptors = new ArrayList<>(List.of(current, new TaskMeter(metrics), guard));
        if (settings.drill() == Drill.GARBAGE) {
            interceptors.add(new GarbageReplies());
        } else if (settings.drill() == Drill.DAWDLE) {
            interceptors.add(new SlowReplies());
        }
        workers = WorkerFactory.newInstance(
                link.client(),
                WorkerFactoryOptions.newBuilder()
                        .setWorkerInterceptors(interceptors.toArray(WorkerInterceptor[]::new))
                        .build());
        HostWorkers.register(workers, name, engines.names(), availability, served.apply(tasks, identity), tokens, slot);
        login = new GatewayLogin(settings, link, store, open, slot, resident);
        housekeeping = new Housekeeping(slot, logs, workspace, earnings, policy.withdrawFrom());
        monitor = new HostMonitor(availability, tasks, traffic, earnings);
        monitor.addTo(metrics);
    }

    /**
     * Joins if it has to, and starts polling.
     *
     * @throws InvalidDataException if one of its datasets cannot be read
     * @throws JoinException if the gateway refuses it
     * @throws StatusRuntimeException if the gateway does not answer; it may then be called again
     */
    public void start(@Nullable Invitation invitation) throws IOException {
        tokens.start();
        availability.setCrowded(login.enter(invitation).crowded());
        workers.start();
        housekeeping.start();
    }

    /** Whether the owner's side has heard from this host. */
    public boolean isPresent() {
        return availability.isPresent();
    }

    /** Why the gateway has turned this host away since it started, if it has. */
    public Optional<JoinException> shutOut() {
        return Optional.ofNullable(link.shutOut().getNow(null)).map(JoinException::new);
    }

    /** How long it has been idle or blocked. */
    public Duration unusedFor() {
        return slot.unusedFor();
    }

    /** Adds a line to the log of the job that holds the slot, if one does. That goes to the owner, so private lines stay out. */
    public void log(String line) {
        if (!line.contains(ResidentData.PRIVATE_LOG)) {
            housekeeping.log(line);
        }
    }

    /** What it is doing, in one line for its operator. */
    public String statusLine() {
        return monitor.line();
    }

    public PrometheusRegistry metrics() {
        return metrics;
    }

    public GatewayLink link() {
        return link;
    }

    public LeaseSlot slot() {
        return slot;
    }

    public MeteredStore traffic() {
        return traffic;
    }

    public Earnings earnings() {
        return earnings;
    }

    /** Cashes the cheques of jobs that pay in tokens, and returns when that is confirmed. */
    public void cashCheques() {
        tokens.cashAll();
    }

    /** Takes no more work, and returns once the task under way is done and its job has let go. */
    public void drain() throws InterruptedException {
        slot.drain(LAST_OPENING);
    }

    @Override
    public synchronized void close() throws IOException {
        // Workers that never started would call the gateway to shut down.
        if (workers.isStarted()) {
            workers.shutdownNow();
            workers.awaitTermination(2, TimeUnit.SECONDS);
        }
        tokens.close();
        housekeeping.close();
        slot.close();
        link.close();
        folder.close();
    }
}
