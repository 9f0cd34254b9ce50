package dev.assay.cli.command;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.assay.activities.registry.ChainSettler;
import dev.assay.cli.cluster.ChainAccess;
import dev.assay.cli.cluster.GatewayAddress;
import dev.assay.cli.option.NumericsOptions;
import dev.assay.cli.option.ServiceOptions;
import dev.assay.cli.terminal.Logging;
import dev.assay.client.connection.Endpoints;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.Home;
import dev.assay.compute.model.Engines;
import dev.assay.coordinator.Coordinator;
import dev.assay.evm.EvmSettler;
import dev.assay.evm.OwnerAccount;
import dev.assay.store.BlobStore;
import dev.assay.store.Vault;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay coordinator}. */
@Command(
        name = "coordinator",
        description = {
            "Run a coordinator and its gateway in the foreground.",
            "It serves the local cluster, or the server that TEMPORAL_ADDRESS names."
        },
        footer = "assay coordinator --gateway 0.0.0.0:7243 --store /srv/assay --metrics 9464")
public final class CoordinatorCommand implements Callable<Integer> {
    private static final Duration STANDBY_RETRY = Duration.ofMillis(250);

    @Option(
            names = "--gateway",
            paramLabel = "ADDRESS:PORT",
            description = "Where hosts connect. Default: as last time, else 127.0.0.1:7243.")
    private @Nullable HostAndPort gateway;

    @Option(
            names = "--store",
            paramLabel = "URL|DIR",
            description =
                    "A Kubo node's RPC address, s3://BUCKET/PREFIX, or a folder. Default: $ASSAY_STORE, else the local cluster's.")
    private @Nullable String store;

    @Option(names = "--local-temporal", hidden = true)
    private @Nullable String localTemporal;

    @Mixin
    private NumericsOptions numerics = new NumericsOptions();

    @Mixin
    private ServiceOptions service = new ServiceOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Logging.serve();
        Logger log = LoggerFactory.getLogger(CoordinatorCommand.class);
        Home home = Home.fromEnvironment();
        Endpoints endpoints = localTemporal != null && store != null
                ? new Endpoints(localTemporal, store)
                : Endpoints.toServe(home, store);
        HostAndPort address = address(home);
        Engines engines = numerics.startEngines();
        TemporalConnection temporal = endpoints.connect("coordinator");
        temporal.requireReachable(Duration.ofSeconds(30));
        BlobStore blobs = endpoints.store();
        Vault vault = new Vault(blobs, home.owner());
        Supplier<ChainSettler> chain = new ChainAccess(home, null)
                .lazily(settings -> new EvmSettler(OwnerAccount.open(settings), temporal.client(), vault));
        if (ChainAccess.hasKeystore()) {
            var unusedUnlessWrong = chain.get();
        }
        Coordinator coordinator = new Coordinator(home.owner(), temporal.client(), blobs, engines, chain);
        service.serveMetrics(coordinator.metrics());
        coordinator.start();
        ServiceOptions.closeAtExit(coordinator);

        Optional<IOException> refused = listen(coordinator, address);
        // The other may have died between the two looks.
        if (refused.isPresent()
                && !GatewayAddress.isOwners(GatewayAddress.reachable(address), home.owner())
                && listen(coordinator, address).isPresent()) {
            throw ClientException.badInput("the gateway cannot listen on " + address + ": "
                    + Text.harmless(Throwables.getRootCause(refused.get()).getMessage()) + ". Name another --gateway.");
        }
        log.info(
                "The coordinator ({}) serves namespace {} at {}",
                engines.describe(),
                temporal.namespace(),
                temporal.address());
        service.report("");
        if (refused.isPresent()) {
            log.info("Another coordinator is the gateway on {}, and this one stands by for that port", address);
        }
        while (listen(coordinator, address).isPresent()) {
            Thread.sleep(STANDBY_RETRY.toMillis());
        }
        log.info("The gateway listens on {}", address);
        new CountDownLatch(1).await();
        return 0;
    }

    /** A coordinator beside a local cluster leaves that cluster's address as it is. */
    private HostAndPort address(Home home) throws IOException {
        boolean besideCluster =
                service.isPartOfLocalCluster() || ClusterState.ifUp(home).isPresent();
        if (besideCluster) {
            return gateway != null ? gateway : GatewayAddress.of(home).listening();
        }
        return GatewayAddress.settle(home, gateway, false).listening();
    }

    private static Optional<IOException> listen(Coordinator coordinator, HostAndPort address) {
        try {
            coordinator.listen(new InetSocketAddress(InetAddress.getByName(address.getHost()), address.getPort()));
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e);
        }
    }
}
