package dev.assay.temporal.local;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.assay.orchestration.job.Listing;
import dev.assay.temporal.connection.NetworkThread;
import dev.assay.workflow.ledger.Price;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.errordetails.v1.NamespaceNotFoundFailure;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.serviceclient.StatusUtils;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The Temporal CLI's development server, on a SQLite file and on loopback. */
public final class TemporalServer {
    private static final int ANSWER_SECONDS = 2;

    private static final List<String> SETTINGS = List.of(
            "frontend.enableServerVersionCheck=false",
            // At the default of 20 polls a second, every task waits up to 50 ms to be handed on.
            "history.transferProcessorMaxPollRPS=1000",
            // With several partitions, tasks and the few pollers have to be forwarded to meet.
            "matching.numTaskqueueReadPartitions=1",
            "matching.numTaskqueueWritePartitions=1",
            // At the default of 100, the answers of many hosts fail a workflow task, and the whole run is replayed.
            "history.maximumBufferedEventsBatch=2000",
            // With the default of five, only prices that are far apart could be told apart.
            "matching.priorityLevels=" + Price.PRIORITY_LEVELS);

    private TemporalServer() {}

    /** Says how to start a server on {@code temporal.db} in the state folder, and makes that folder. */
    public static ProgramCommand launch(Path program, Path stateFolder, int port, int uiPort) {
        Path folder = stateFolder.toAbsolutePath();
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot make the folder " + folder, e);
        }
        List<String> command = new ArrayList<>(List.of(program.toString(), "server", "start-dev"));
        command.addAll(List.of("--ip", Ports.LOOPBACK, "--port", Integer.toString(port)));
        command.addAll(List.of("--ui-ip", Ports.LOOPBACK, "--ui-port", Integer.toString(uiPort)));
        command.addAll(List.of("--db-filename", folder.resolve("temporal.db").toString()));
        // No commit waits for the disk. A kill loses nothing; a power cut can lose the last moments.
        command.addAll(List.of("--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=NORMAL"));
        // The user's settings are for other servers. The older kind of file can set any flag, and has no switch.
        command.addAll(List.of("--disable-config-env", "--disable-config-file"));
        command.addAll(List.of("--env-file", "/dev/null"));
        List.of(Listing.NAME, Listing.STATE)
                .forEach(key -> command.addAll(List.of("--search-attribute", key.getName() + "=Keyword")));
        SETTINGS.forEach(setting -> command.addAll(List.of("--dynamic-config-value", setting)));
        // The server's heap is small, so at Go's default it collects garbage several times in each round.
        return new ProgramCommand(
                command, Map.of("TEMPORAL_ENV", "default", "OTEL_TRACES_EXPORTER", "none", "GOGC", "400"));
    }

    /** Whether a Temporal server on this port of loopback can run workflows in the namespace "default". */
    public static boolean isReady(int port) {
        return isListening(port) && looksUpWorkflows(port);
    }

    /** Callers ask many times while a server starts, and this is far cheaper than a gRPC channel. */
    private static boolean isListening(int port) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(Ports.onLoopback(port), ANSWER_SECONDS * 1000);
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    /** The health check passes before the namespace is known and the history service is up. A look-up needs both. */
    private static boolean looksUpWorkflows(int port) {
        DescribeWorkflowExecutionRequest request = DescribeWorkflowExecutionRequest.newBuilder()
                .setNamespace("default")
                .setExecution(WorkflowExecution.newBuilder().setWorkflowId("assay-readiness-probe"))
                .build();
        NetworkThread network = new NetworkThread();
        ManagedChannel channel = network.serve(NettyChannelBuilder.forAddress(Ports.onLoopback(port)))
                .usePlaintext()
                .build();
        try {
            return WorkflowServiceGrpc.newBlockingStub(channel)
                    .withDeadlineAfter(ANSWER_SECONDS, SECONDS)
                    .describeWorkflowExecution(request)
                    .hasWorkflowExecutionInfo();
        } catch (StatusRuntimeException e) {
            return e.getStatus().getCode() == Status.Code.NOT_FOUND
                    && !StatusUtils.hasFailure(e, NamespaceNotFoundFailure.class);
        } finally {
            channel.shutdownNow();
            network.close();
        }
    }
}
