package dev.assay.cli.command;

import com.google.inject.Guice;
import dev.assay.cli.cluster.Endpoints;
import dev.assay.cli.cluster.Home;
import dev.assay.cli.cluster.NumericsOptions;
import dev.assay.cli.cluster.ServiceOptions;
import dev.assay.cli.coordinator.Coordinator;
import dev.assay.cli.coordinator.CoordinatorModule;
import dev.assay.cli.terminal.Logging;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.training.Engines;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay coordinator}. */
@Command(
        name = "coordinator",
        description =
                "Run a coordinator in the foreground, for the local cluster or the server that TEMPORAL_ADDRESS names.")
public final class CoordinatorCommand implements Callable<Integer> {
    @Mixin
    private NumericsOptions numerics = new NumericsOptions();

    @Mixin
    private ServiceOptions service = new ServiceOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Logging.serve();
        Home home = Home.fromEnvironment();
        Endpoints endpoints = service.endpoints(home);
        Engines engines = numerics.startEngines();
        TemporalConnection temporal = endpoints.connect("coordinator");
        temporal.requireReachable(Duration.ofSeconds(30));
        Coordinator coordinator = Guice.createInjector(
                        new CoordinatorModule(home.owner(), temporal.client(), endpoints.store(), engines))
                .getInstance(Coordinator.class);
        coordinator.start();
        LoggerFactory.getLogger(CoordinatorCommand.class)
                .info(
                        "The coordinator ({}) serves namespace {} at {}",
                        engines.describe(),
                        temporal.namespace(),
                        temporal.address());
        service.serve(coordinator);
        return 0;
    }
}
