package dev.assay.host;

import com.google.inject.AbstractModule;
import com.google.inject.Guice;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import dev.assay.crypto.Identity;
import dev.assay.dataset.ChunkCache;
import dev.assay.executor.drill.Cheat;
import dev.assay.executor.drill.Drill;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.hosting.CheckpointShelf;
import dev.assay.hosting.DeviceLock;
import dev.assay.hosting.HostTasks;
import dev.assay.hosting.Models;
import dev.assay.hosting.Reception;
import dev.assay.hosting.Slot;
import dev.assay.hosting.Workspace;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.site.ResidentData;
import dev.assay.store.BlobStore;
import dev.assay.store.CachedStore;
import dev.assay.store.KuboPeer;
import dev.assay.store.KuboStore;
import dev.assay.store.MeteredStore;
import dev.assay.store.Vault;
import dev.assay.temporal.metrics.TaskMeter;
import dev.assay.training.Engines;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.temporal.common.interceptors.WorkerInterceptor;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Puts a {@link Host} together. */
public final class HostModule extends AbstractModule {
    private final HostSettings settings;
    private final Engines engines;

    /** The engines have the executors that the host allows, and no others. */
    public HostModule(HostSettings settings, Engines engines) {
        this.settings = settings;
        this.engines = engines;
    }

    /** For a caller that needs none of the parts. */
    public static Host assemble(HostSettings settings, Engines engines) {
        return Guice.createInjector(new HostModule(settings, engines)).getInstance(Host.class);
    }

    @Override
    protected void configure() {
        binder().requireExplicitBindings();
        bind(HostActivities.class).to(HostTasks.class);
        bind(BlobStore.class).to(RemoteStore.class);
        bind(PrometheusRegistry.class).toInstance(new PrometheusRegistry());
    }

    @Provides
    @Singleton
    HostFolder folder() throws IOException {
        return new HostFolder(settings.folder());
    }

    @Provides
    @Singleton
    Identity identity(HostFolder folder) throws IOException {
        return folder.identity();
    }

    @Provides
    @Singleton
    OpenTasks openTasks(HostFolder folder) throws IOException {
        return new OpenTasks(folder.tasks(), settings.name());
    }

    @Provides
    @Singleton
    GatewayLink link(Identity identity, OpenTasks open) {
        return new GatewayLink(settings.gateway(), settings.certificate(), settings.name(), identity, open);
    }

    @Provides
    @Singleton
    JobLogs logs(HostFolder folder, GatewayLink link) throws IOException {
        return new JobLogs(folder.logs(), link);
    }

    @Provides
    @Singleton
    CurrentTask currentTask(Identity identity, JobLogs logs) {
        return new CurrentTask(identity, logs);
    }

    @Provides
    @Singleton
    RemoteStore remoteStore(GatewayLink link, CurrentTask task) {
        URI ipfs = settings.ipfs();
        return new RemoteStore(link, task, ipfs == null ? null : new KuboPeer(new KuboStore(ipfs)));
    }

    @Provides
    @Singleton
    MeteredStore meteredStore(BlobStore store) {
        return new MeteredStore(store);
    }

    @Provides
    @Singleton
    Workspace workspace(ResidentData resident, Identity identity, MeteredStore store, HostFolder folder)
            throws IOException {
        Vault cached = new Vault(
                new CachedStore(store, folder.cache(), settings.policy().cacheBytes()), identity);
        return new Workspace(
                ChunkCache.streaming(cached),
                new CheckpointShelf(folder.checkpoints()),
                engines,
                resident,
                settings.policy().keepData());
    }

    @Provides
    @Singleton
    Slot slot() throws IOException {
        Path lock = settings.policy().slotLock();
        return new Slot(lock == null ? DeviceLock.UNSHARED : new SlotFile(lock, settings.name()));
    }

    @Provides
    Models models() {
        Drill drill = settings.drill();
        return drill == null ? Models.of(engines) : new DrilledModels(engines, new Cheat(drill, new Random()));
    }

    @Provides
    @Singleton
    HostTasks tasks(Identity identity, MeteredStore store, Models models, Slot slot, Workspace workspace) {
        return new HostTasks(
                identity, store, models, engines, settings.policy().conditions().rivals(), slot, workspace);
    }

    @Provides
    @Singleton
    Reception reception(Identity identity, Slot slot, HostTasks tasks) {
        return new Reception(
                settings.name(), identity, engines, settings.policy().conditions(), slot, tasks);
    }

    @Provides
    WorkerFactory workers(
            GatewayLink link,
            CurrentTask current,
            Reception reception,
            HostActivities tasks,
            Slot slot,
            PrometheusRegistry metrics) {
        List<WorkerInterceptor> interceptors = new ArrayList<>(List.of(current, new TaskMeter(metrics)));
        if (settings.drill() == Drill.GARBAGE) {
            interceptors.add(new GarbageReplies());
        }
        var options =
                WorkerFactoryOptions.newBuilder().setWorkerInterceptors(interceptors.toArray(WorkerInterceptor[]::new));
        WorkerFactory factory = WorkerFactory.newInstance(link.client(), options.build());
        HostWorkers.register(factory, settings.name(), engines.names(), reception, tasks, slot);
        return factory;
    }

    @Provides
    @Singleton
    ResidentData residentData(HostFolder folder) {
        return new ResidentData(settings.datasets(), folder.scratch());
    }

    @Provides
    Entrance entrance(GatewayLink link, RemoteStore store, OpenTasks open, Slot slot, ResidentData data) {
        return new Entrance(settings, link, store, open, slot, data);
    }

    @Provides
    Housekeeping housekeeping(Slot slot, JobLogs logs, Workspace workspace, ResidentData data, Earnings earnings) {
        return new Housekeeping(
                slot, logs, workspace, data, earnings, settings.policy().withdrawFrom());
    }

    @Provides
    @Singleton
    Earnings earnings(GatewayLink link) {
        return new Earnings(link, settings.name(), settings.folder());
    }

    @Provides
    HostMetrics metrics(Reception reception, HostTasks tasks, MeteredStore traffic, Earnings earnings) {
        return new HostMetrics(reception, tasks, traffic, earnings);
    }

    @Provides
    Dashboard dashboard(Reception reception, HostTasks tasks, MeteredStore traffic, Earnings earnings) {
        return new Dashboard(reception, tasks, traffic, earnings);
    }

    @Provides
    @Singleton
    Host host(
            Entrance entrance,
            GatewayLink link,
            WorkerFactory workers,
            Slot slot,
            Reception reception,
            Housekeeping housekeeping,
            HostFolder folder) {
        return new Host(entrance, link, workers, slot, reception, housekeeping, folder);
    }
}
