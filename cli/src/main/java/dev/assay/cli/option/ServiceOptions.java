package dev.assay.cli.option;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.crypto.AtomicFile;
import dev.assay.gateway.wire.Addresses;
import dev.assay.workflow.message.Text;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The options of a process that serves until it is stopped: a coordinator or a host. */
public final class ServiceOptions {
    @Option(names = "--ready-file", hidden = true)
    private @Nullable Path readyFile;

    @Option(
            names = "--metrics",
            paramLabel = "[ADDRESS:]PORT",
            description = "Serve Prometheus metrics at /metrics, on loopback unless an address is given.")
    private @Nullable String listening;

    /** Whether {@code assay up} started this process. */
    public boolean isPartOfLocalCluster() {
        return readyFile != null;
    }

    /** Tells {@code assay up} to wait no longer: this process is ready, or else is leaving for this reason. */
    public void report(String whyLeaving) throws IOException {
        if (readyFile != null) {
            AtomicFile.write(readyFile, whyLeaving.getBytes(UTF_8));
        }
    }

    public static void closeAtExit(AutoCloseable service) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                service.close();
            } catch (Exception e) {
                Console.say("assay: " + ClientException.explaining(e).getMessage());
            }
        }));
    }

    /** If that was asked for, serves the registry until the process ends, with the JVM's metrics. */
    public void serveMetrics(PrometheusRegistry registry) {
        if (listening == null) {
            return;
        }

        JvmMetrics.builder().register(registry);
        try {
            HostAndPort address = Addresses.parse(listening.matches("\\d+") ? "127.0.0.1:" + listening : listening);
            closeAtExit(HTTPServer.builder()
                    .inetAddress(InetAddress.getByName(address.getHost()))
                    .port(address.getPort())
                    .registry(registry)
                    .buildAndStart());
            LoggerFactory.getLogger(ServiceOptions.class).info("Metrics are at http://{}/metrics", address);
        } catch (IOException | IllegalArgumentException e) {
            throw ClientException.badInput("--metrics cannot listen on " + Text.harmless(listening) + ": "
                    + Text.harmless(e.getMessage()) + ". Name another port.");
        }
    }
}
