package dev.assay.cli.cluster;

import dev.assay.cli.terminal.CommandException;
import dev.assay.cli.terminal.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a process that serves until it is stopped: a coordinator or a host. */
public final class ServiceOptions {
    @Option(
            names = "--store",
            paramLabel = "URL|DIR",
            description = "A Kubo node's RPC address, or a folder. Default: $ASSAY_STORE, else the local cluster's.")
    private @Nullable String store;

    @Option(names = "--local-temporal", hidden = true)
    private @Nullable String localTemporal;

    @Option(names = "--ready-file", hidden = true)
    private @Nullable Path readyFile;

    public Endpoints endpoints(Home home) throws IOException {
        if (localTemporal != null && store != null) {
            return new Endpoints(localTemporal, store);
        }
        Optional<Endpoints> local =
                ClusterState.read(home).filter(ClusterState::isUp).map(cluster -> Endpoints.of(cluster, home));
        Endpoints found = Endpoints.elsewhere(home)
                .or(() -> local)
                .orElseThrow(() -> CommandException.badInput(
                        "there is no Temporal server to work for. Run 'assay up', or set TEMPORAL_ADDRESS."));
        return store == null ? found : new Endpoints(found.localTemporal(), store);
    }

    /** Tells {@code assay up} that this process is ready, and serves until a signal ends it. */
    public void serve(AutoCloseable service) throws IOException, InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                service.close();
            } catch (Exception e) {
                Console.say("assay: " + CommandException.explaining(e).getMessage());
            }
        }));
        if (readyFile != null) {
            Files.write(readyFile, new byte[0]);
        }
        new CountDownLatch(1).await();
    }
}
