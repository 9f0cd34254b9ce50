package dev.assay.cli.command;

import com.google.inject.Guice;
import dev.assay.cli.cluster.Endpoints;
import dev.assay.cli.cluster.Home;
import dev.assay.cli.cluster.NumericsOptions;
import dev.assay.cli.cluster.ServiceOptions;
import dev.assay.cli.terminal.Logging;
import dev.assay.executor.drill.Drill;
import dev.assay.host.Host;
import dev.assay.host.HostModule;
import dev.assay.host.HostSettings;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.training.Engines;
import dev.assay.workflow.message.HostName;
import io.grpc.StatusRuntimeException;
import io.temporal.client.WorkflowException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay host}. */
@Command(
        name = "host",
        description = "Run a host in the foreground, for the local cluster or the server that TEMPORAL_ADDRESS names.")
public final class HostCommand implements Callable<Integer> {
    private static final Duration RETRY = Duration.ofMillis(100);

    @Option(names = "--name", paramLabel = "NAME", description = "Default: host, or drill-MODE for a drill.")
    private @Nullable HostName name;

    @Option(names = "--drill", paramLabel = "MODE", description = "Cheat on purpose: ${COMPLETION-CANDIDATES}.")
    private @Nullable Drill drill;

    @Mixin
    private NumericsOptions numerics = new NumericsOptions();

    @Mixin
    private ServiceOptions service = new ServiceOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Logging.serve();
        Logger log = LoggerFactory.getLogger(HostCommand.class);
        Home home = Home.fromEnvironment();
        HostName chosen = name != null ? name : new HostName(drill == null ? "host" : "drill-" + drill);
        Endpoints endpoints = service.endpoints(home);
        Engines engines = numerics.startEngines();
        TemporalConnection temporal = endpoints.connect(chosen.value());
        temporal.requireReachable(Duration.ofSeconds(30));
        var settings = new HostSettings(chosen, home.host(chosen), drill);
        Host host = Guice.createInjector(new HostModule(settings, temporal.client(), endpoints.store(), engines))
                .getInstance(Host.class);
        boolean started = false;
        while (true) {
            try {
                if (!started) {
                    host.start();
                    started = true;
                }
                if (host.isPresent()) {
                    break;
                }
            } catch (WorkflowException | StatusRuntimeException e) {
                log.info("Waiting for Temporal and a coordinator");
            }
            Thread.sleep(RETRY.toMillis());
        }
        log.info("Host {} ({}) is ready for offers from {}", chosen, engines.describe(), temporal.address());
        service.serve(host);
        return 0;
    }
}
