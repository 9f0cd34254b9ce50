package dev.assay.temporal.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.envconfig.ClientConfigProfile;
import io.temporal.serviceclient.GrpcCompression;
import io.temporal.serviceclient.RpcRetryOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A client of one Temporal namespace. It connects at its first call, and again as soon as a lost server is back. */
public final class TemporalConnection implements AutoCloseable {
    private static final String DEFAULT_NAMESPACE = "default";

    /** Left alone, gRPC waits up to two minutes between attempts to connect. */
    private static final Duration RECONNECT_INTERVAL = Duration.ofMillis(500);

    /** Bounds how long a client's call waits after the server is back. */
    private static final Duration LONGEST_RETRY_INTERVAL = Duration.ofSeconds(1);

    private final @Nullable NetworkThread network;
    private final WorkflowServiceStubs service;
    private final WorkflowClient client;

    private TemporalConnection(
            WorkflowServiceStubsOptions.Builder options,
            @Nullable NetworkThread network,
            String namespace,
            DataConverter converter,
            String identity) {
        this.network = network;
        // The SDK would wake up for that even while it is connected.
        options.setConnectionBackoffResetFrequency(null);
        options.addGrpcClientInterceptor(new WaitForServer());

        options.setRpcRetryOptions(RpcRetryOptions.newBuilder()
                .setCongestionInitialInterval(LONGEST_RETRY_INTERVAL)
                .setMaximumInterval(LONGEST_RETRY_INTERVAL)
                .validateBuildWithDefaults());
        service = WorkflowServiceStubs.newServiceStubs(options.build());
        reconnectPromptly(service.getRawChannel());
        client = WorkflowClient.newInstance(
                service,
                WorkflowClientOptions.newBuilder()
                        .setNamespace(namespace)
                        .setDataConverter(converter)
                        .setIdentity(identity)
                        .build());
    }

    /**
     * Whether {@code TEMPORAL_ADDRESS} or the chosen profile of {@code temporal.toml} names a server.
     *
     * @throws IllegalArgumentException if the file is malformed, or lacks the profile that is asked for
     */
    public static boolean isConfigured(Map<String, String> environment) {
        String address = ClientSettings.load(environment).getAddress();
        return address != null && !address.isEmpty();
    }

    /**
     * The server, namespace, TLS settings and API key that the {@code temporal} CLI would use in this environment.
     *
     * @throws IllegalArgumentException if the settings cannot be used
     */
    public static TemporalConnection fromEnvironment(
            Map<String, String> environment, DataConverter converter, String identity) {
        ClientConfigProfile profile = ClientSettings.load(environment);
        String namespace = profile.getNamespace();
        NetworkThread network = new NetworkThread();
        try {
            return new TemporalConnection(
                    ClientSettings.serviceOptions(profile).setChannelInitializer(network::serve),
                    network,
                    namespace == null || namespace.isEmpty() ? DEFAULT_NAMESPACE : namespace,
                    converter,
                    identity);
        } catch (RuntimeException e) {
            network.close();
            throw new IllegalArgumentException(
                    "cannot use the address and TLS settings in the TEMPORAL_* variables or temporal.toml: "
                            + Objects.requireNonNullElse(e.getCause(), e),
                    e);
        }
    }

    /** The namespace "default" of a server on this machine, in plaintext, whatever the environment says. */
    public static TemporalConnection local(String address, DataConverter converter, String identity) {
        NetworkThread network = new NetworkThread();
        WorkflowServiceStubsOptions.Builder options = WorkflowServiceStubsOptions.newBuilder()
                .setTarget(address)
                // On loopback it would only take processor time from training.
                .setGrpcCompression(GrpcCompression.NONE)
                .setChannelInitializer(channel -> network.serve(channel).proxyDetector(target -> null));
        return new TemporalConnection(options, network, DEFAULT_NAMESPACE, converter, identity);
    }

    /** A host's way to Temporal. The gateway chooses the namespace, whichever one a call names. */
    public static TemporalConnection throughGateway(
            WorkflowServiceStubsOptions.Builder gateway, DataConverter converter, String identity) {
        return new TemporalConnection(gateway, null, DEFAULT_NAMESPACE, converter, identity);
    }

    /** Does the part of connecting that needs no address, which is most of it. */
    public static void loadClasses() {
        // It makes no call, and so never connects.
        local("127.0.0.1:0", DefaultDataConverter.STANDARD_INSTANCE, "").close();
    }

    private static void reconnectPromptly(ManagedChannel channel) {
        ConnectivityState state = channel.getState(false);
        if (state == ConnectivityState.TRANSIENT_FAILURE) {
            CompletableFuture.delayedExecutor(RECONNECT_INTERVAL.toMillis(), MILLISECONDS, Runnable::run)
                    .execute(() -> {
                        channel.resetConnectBackoff();
                        reconnectPromptly(channel);
                    });
        } else if (state != ConnectivityState.SHUTDOWN) {
            channel.notifyWhenStateChanged(state, () -> reconnectPromptly(channel));
        }
    }

    public WorkflowClient client() {
        return client;
    }

    public String address() {
        return service.getOptions().getTarget();
    }

    public String namespace() {
        return client.getOptions().getNamespace();
    }

    /** Waits at most this long for the server to answer, accept the credentials and know the namespace. */
    public void requireReachable(Duration timeout) throws IOException {
        long deadline = System.nanoTime() + timeout.toNanos();
        Status status = describeNamespace(timeout);
        while (status.getCode() == Status.Code.UNAVAILABLE && System.nanoTime() - deadline < 0) {
            try {
                MILLISECONDS.sleep(100);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            }
            Status next = describeNamespace(Duration.ofNanos(deadline - System.nanoTime()));
            // Running out of time says less than the refused connection before it.
            if (next.getCode() != Status.Code.DEADLINE_EXCEEDED) {
                status = next;
            }
        }
        if (!status.isOk()) {
            throw new IOException("the Temporal server at " + address() + " " + explain(status), status.asException());
        }
    }

    private Status describeNamespace(Duration timeout) {
        try {
            var unused = service.blockingStub()
                    .withDeadlineAfter(timeout.toMillis(), MILLISECONDS)
                    .describeNamespace(DescribeNamespaceRequest.newBuilder()
                            .setNamespace(namespace())
                            .build());
            return Status.OK;
        } catch (StatusRuntimeException e) {
            return e.getStatus();
        }
    }

    private String explain(Status status) {
        Throwable cause = status.getCause();
        // A proxy's refusal comes with its whole page.
        String detail = String.valueOf(cause == null ? status.getDescription() : cause.getMessage())
                .lines()
                .findFirst()
                .orElse("");
        return switch (status.getCode()) {
            case NOT_FOUND -> "has no namespace \"" + namespace() + "\"; create it, or set TEMPORAL_NAMESPACE";
            case UNAUTHENTICATED, PERMISSION_DENIED ->
                "refuses this client (" + detail + "); check TEMPORAL_API_KEY and the TLS settings";
            case DEADLINE_EXCEEDED -> "does not answer in time; check that it runs, and its address";
            default -> "does not answer (" + detail + "); check that it runs, its address and the TLS settings";
        };
    }

    /** Ends the calls under way, so shut workers down first. */
    @Override
    public void close() {
        service.shutdownNow();
        service.awaitTermination(2, SECONDS);
        if (network != null) {
            network.close();
        }
    }
}
