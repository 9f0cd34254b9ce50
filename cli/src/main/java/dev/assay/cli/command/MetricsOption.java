package dev.assay.cli.command;

import com.google.common.net.HostAndPort;
import dev.assay.client.console.ClientException;
import dev.assay.gateway.wire.Addresses;
import dev.assay.workflow.message.Text;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The {@code --metrics} option of a coordinator or a host. */
public final class MetricsOption {
    @Option(
            names = "--metrics",
            paramLabel = "[ADDRESS:]PORT",
            description = "Serve Prometheus metrics at /metrics, on loopback unless an address is given.")
    private @Nullable String listening;

    /** If that was asked for, serves the registry until the process ends, with the JVM's metrics. */
    public void serve(PrometheusRegistry registry) {
        if (listening == null) {
            return;
        }

        JvmMetrics.builder().register(registry);
        try {
            HostAndPort address = Addresses.parse(listening.matches("\\d+") ? "127.0.0.1:" + listening : listening);
            ServiceOptions.closeAtExit(HTTPServer.builder()
                    .inetAddress(InetAddress.getByName(address.getHost()))
                    .port(address.getPort())
                    .registry(registry)
                    .buildAndStart());
            LoggerFactory.getLogger(MetricsOption.class).info("Metrics are at http://{}/metrics", address);
        } catch (IOException | IllegalArgumentException e) {
            throw ClientException.badInput("--metrics cannot listen on " + Text.harmless(listening) + ": "
                    + Text.harmless(e.getMessage()) + ". Name another port.");
        }
    }
}
