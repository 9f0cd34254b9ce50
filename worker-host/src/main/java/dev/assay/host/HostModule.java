package dev.assay.host;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import dev.assay.crypto.Identity;
import dev.assay.executor.drill.Cheat;
import dev.assay.executor.drill.Drill;
import dev.assay.hosting.CheckpointShelf;
import dev.assay.hosting.HostTasks;
import dev.assay.hosting.Models;
import dev.assay.hosting.Reception;
import dev.assay.hosting.Slot;
import dev.assay.registry.HostDirectory;
import dev.assay.store.BlobStore;
import dev.assay.training.Calibrator;
import dev.assay.training.Engines;
import dev.assay.workflow.host.HostActivities;
import dev.assay.workflow.host.HostIdentity;
import io.temporal.client.WorkflowClient;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import java.io.IOException;
import java.util.Random;

/** Puts a {@link Host} together. */
public final class HostModule extends AbstractModule {
    private final HostSettings settings;
    private final WorkflowClient client;
    private final BlobStore store;
    private final Engines engines;

    public HostModule(HostSettings settings, WorkflowClient client, BlobStore store, Engines engines) {
        this.settings = settings;
        this.client = client;
        this.store = store;
        this.engines = engines;
    }

    @Override
    protected void configure() {
        binder().requireExplicitBindings();
        bind(HostActivities.class).to(HostTasks.class);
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
    Slot slot() {
        return new Slot();
    }

    @Provides
    Models models() {
        Drill drill = settings.drill();
        return drill == null ? Models.of(engines) : new DrilledModels(engines, new Cheat(drill, new Random()));
    }

    @Provides
    @Singleton
    HostTasks tasks(Identity identity, Models models, Slot slot, HostFolder folder) {
        return new HostTasks(
                identity, store, models, new Calibrator(engines), slot, new CheckpointShelf(folder.checkpoints()));
    }

    @Provides
    Reception reception(Identity identity, Slot slot, HostTasks tasks) {
        return new Reception(settings.name(), identity, engines, slot, tasks::state);
    }

    @Provides
    WorkerFactory workers(Reception reception, HostActivities tasks, Slot slot) {
        var options = WorkerFactoryOptions.newBuilder();
        if (settings.drill() == Drill.GARBAGE) {
            options.setWorkerInterceptors(new GarbageReplies());
        }
        WorkerFactory factory = WorkerFactory.newInstance(client, options.build());
        HostWorkers.register(factory, settings.name(), engines.names(), reception, tasks, slot);
        return factory;
    }

    @Provides
    @Singleton
    Host host(Identity identity, WorkerFactory workers, Slot slot, HostFolder folder) {
        return new Host(
                new HostIdentity(settings.name(), identity.publicIdentity()),
                new HostDirectory(client),
                workers,
                slot,
                folder);
    }
}
