package dev.assay.coordinator;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import dev.assay.crypto.Identity;
import dev.assay.gateway.Gateway;
import dev.assay.inference.RequestTasks;
import dev.assay.orchestration.activity.ArchiveActivities;
import dev.assay.orchestration.activity.BankActivities;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.activity.RequestActivities;
import dev.assay.owner.Outages;
import dev.assay.owner.OwnerTasks;
import dev.assay.registry.Archiver;
import dev.assay.registry.HostDirectory;
import dev.assay.registry.JobDirectory;
import dev.assay.registry.Teller;
import dev.assay.registry.Treasury;
import dev.assay.store.BlobStore;
import dev.assay.store.KuboPeer;
import dev.assay.store.KuboStore;
import dev.assay.store.RecentBlobs;
import dev.assay.store.Vault;
import dev.assay.temporal.metrics.TaskMeter;
import dev.assay.training.Engines;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.temporal.client.WorkflowClient;
import java.time.Clock;
import java.util.Optional;

/** Puts a {@link Coordinator} together. */
public final class CoordinatorModule extends AbstractModule {
    private final Identity owner;
    private final WorkflowClient client;
    private final BlobStore store;
    private final BlobStore recent;
    private final Engines engines;

    public CoordinatorModule(Identity owner, WorkflowClient client, BlobStore store, Engines engines) {
        this.owner = owner;
        this.client = client;
        this.store = store;
        this.recent = RecentBlobs.before(store);
        this.engines = engines;
    }

    @Override
    protected void configure() {
        binder().requireExplicitBindings();
        bind(Outages.class).toInstance(new Outages());
        bind(PrometheusRegistry.class).toInstance(new PrometheusRegistry());
    }

    @Provides
    OwnerActivities ownerActivities(Outages outages) {
        return new OwnerTasks(owner, recent, engines, client, outages);
    }

    @Provides
    BankActivities bankActivities() {
        Vault vault = new Vault(store, owner);
        return new Teller(owner, new Treasury(client, vault), vault);
    }

    @Provides
    RequestActivities requestActivities() {
        return new RequestTasks(owner, store, engines, client);
    }

    @Provides
    ArchiveActivities archiveActivities() {
        return new Archiver(client, new Vault(store, owner));
    }

    @Provides
    Gateway gateway(Outages outages) {
        Vault vault = new Vault(store, owner);
        return new Gateway(
                owner,
                client,
                new RecordedHosts(new HostDirectory(client), vault),
                new StoredBlobs(
                        recent,
                        store instanceof KuboStore kubo ? Optional.of(new KuboPeer(kubo)) : Optional.empty(),
                        new Vault(recent, owner),
                        outages),
                new HostsCredits(new Teller(owner, new Treasury(client, vault), vault)),
                Clock.systemUTC());
    }

    @Provides
    ClusterMetrics metrics() {
        return new ClusterMetrics(client, new JobDirectory(client, new Vault(store, owner)), new HostDirectory(client));
    }

    @Provides
    @Singleton
    Coordinator coordinator(
            OwnerActivities ownerActivities,
            ArchiveActivities archiveActivities,
            BankActivities bankActivities,
            RequestActivities requestActivities,
            Outages outages,
            Gateway gateway,
            PrometheusRegistry metrics) {
        return new Coordinator(
                client,
                ownerActivities,
                archiveActivities,
                bankActivities,
                requestActivities,
                outages,
                gateway,
                new TaskMeter(metrics));
    }
}
