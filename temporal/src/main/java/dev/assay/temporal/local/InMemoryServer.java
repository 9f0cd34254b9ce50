package dev.assay.temporal.local;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.temporal.internal.testservice.GRPCServerHelper;
import io.temporal.internal.testservice.TestServicesStarter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The SDK's test server in real time, for machines without the Temporal CLI. It forgets everything when it ends, has no
 * web UI, and ignores the type filter when it lists workflows.
 */
public final class InMemoryServer {
    private InMemoryServer() {}

    /** A JVM like this one that serves on this port of loopback. {@link TemporalServer#isReady} tells when it does. */
    public static ProgramCommand launch(int port) {
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(joining(File.pathSeparator));
        return new ProgramCommand(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        // The server does little work, so the collector and compiler should not compete with training.
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.net.preferIPv4Stack=true",
                        "-cp",
                        classPath,
                        InMemoryServer.class.getName(),
                        Integer.toString(port)),
                Map.of());
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        start(Integer.parseInt(arguments[0])).awaitTermination();
    }

    /** Serves from this JVM, until it exits. */
    public static Server start(int port) throws IOException {
        // The SDK's public starter listens on every interface, so this assembles the same server from its parts.
        NettyServerBuilder server = NettyServerBuilder.forAddress(Ports.onLoopback(port))
                // Clients ping more often than gRPC allows by default, and would be cut off for it.
                .permitKeepAliveTime(10, SECONDS)
                .permitKeepAliveWithoutCalls(true);
        var services = new TestServicesStarter(/* lockTimeSkipping= */ true, /* initialTimeMillis= */ 0);
        GRPCServerHelper.registerServicesAndHealthChecks(services.getServices(), server);
        return server.build().start();
    }
}
