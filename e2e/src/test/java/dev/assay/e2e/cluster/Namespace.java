package dev.assay.e2e.cluster;

import static org.awaitility.Awaitility.await;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.protobuf.util.Durations;
import dev.assay.orchestration.payload.Converter;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.temporal.local.Daemon;
import dev.assay.temporal.local.Ports;
import dev.assay.temporal.local.ProgramCommand;
import dev.assay.temporal.local.Programs;
import dev.assay.temporal.local.TemporalServer;
import io.temporal.api.workflowservice.v1.RegisterNamespaceRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowOptions;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * An empty namespace: on one real server that all tests of this JVM share, or else on the SDK's in-memory server. The
 * real one comes first because the other can wedge when an activity ends at the moment that it is cancelled.
 */
record Namespace(WorkflowClient client, AutoCloseable connection) {
    private static Optional<String> address;

    static synchronized Namespace create() throws IOException {
        if (address == null) {
            address = startServer();
        }
        if (address.isEmpty()) {
            var server = TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                    .setUseTimeskipping(false)
                    .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                            .setDataConverter(Converter.JSON)
                            .build())
                    .build());
            return new Namespace(server.getWorkflowClient(), server);
        }
        String name = UUID.randomUUID().toString();
        TemporalConnection connection = TemporalConnection.fromEnvironment(
                Map.of("TEMPORAL_ADDRESS", address.get(), "TEMPORAL_NAMESPACE", name), Converter.JSON, "test");
        var unused = connection
                .client()
                .getWorkflowServiceStubs()
                .blockingStub()
                .registerNamespace(RegisterNamespaceRequest.newBuilder()
                        .setNamespace(name)
                        .setWorkflowExecutionRetentionPeriod(Durations.fromDays(1))
                        .build());
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .ignoreExceptions()
                .until(() -> {
                    var unusedRun = connection
                            .client()
                            .newUntypedWorkflowStub(
                                    "Probe",
                                    WorkflowOptions.newBuilder()
                                            .setTaskQueue("probe")
                                            .build())
                            .start();
                    return true;
                });
        return new Namespace(connection.client(), connection);
    }

    static synchronized boolean isOnARealServer() {
        return address.isPresent();
    }

    private static Optional<String> startServer() throws IOException {
        Optional<Path> program = new Programs(System.getenv(), System.err::println).find(Programs.TEMPORAL);
        if (program.isEmpty()) {
            return Optional.empty();
        }
        Path folder = Files.createTempDirectory("assay-temporal");
        int port = Ports.preferred(0);
        ProgramCommand usual = TemporalServer.launch(program.get(), folder, port, Ports.preferred(0));
        List<String> command = new ArrayList<>(usual.command());
        // It is never started again, so its database can stay in memory.
        command.subList(command.indexOf("--db-filename"), command.indexOf("--disable-config-env"))
                .clear();
        // The server would run a worker of its own in each namespace, for schedules and batches, until the last test.
        command.addAll(List.of("--dynamic-config-value", "worker.perNamespaceWorkerCount=0"));
        // It would put a deletion off until its queues next save their place, which they do twice a minute.
        command.addAll(List.of("--dynamic-config-value", "history.transferProcessorEnsureCloseBeforeDelete=false"));
        Daemon server = Daemon.start(new ProgramCommand(command, usual.environment()), folder.resolve("log"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.stop(Duration.ZERO);
            try {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
        await().atMost(Duration.ofMinutes(2)).until(() -> TemporalServer.isReady(port));
        return Optional.of("127.0.0.1:" + port);
    }
}
