package dev.assay.temporal.connection;

import static io.temporal.common.converter.DefaultDataConverter.STANDARD_INSTANCE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.temporal.local.Ports;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.api.workflowservice.v1.DescribeNamespaceResponse;
import io.temporal.api.workflowservice.v1.GetSystemInfoRequest;
import io.temporal.api.workflowservice.v1.GetSystemInfoResponse;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueRequest;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc.WorkflowServiceImplBase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporalConnectionTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Silenced, or the plain server would print a stack trace for each client that tries TLS on it. */
    private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

    static {
        GRPC_LOG.setLevel(Level.OFF);
    }

    @TempDir
    Path home;

    private final Map<String, String> environment = new HashMap<>();
    private final List<String> credentials = new CopyOnWriteArrayList<>();
    private Server server;
    private String address;

    @BeforeEach
    void serve() throws IOException {
        environment.put("HOME", home.toString());
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(new DefaultNamespaceOnly())
                .intercept(new CredentialRecorder())
                .build()
                .start();
        address = "127.0.0.1:" + server.getPort();
    }

    @AfterEach
    void stop() throws InterruptedException {
        server.shutdownNow().awaitTermination();
    }

    @Test
    void onlyAnAddressNamesAServer() {
        environment.put("TEMPORAL_NAMESPACE", "training");
        environment.put("TEMPORAL_ADDRESS", "");
        assertThat(TemporalConnection.isConfigured(environment)).isFalse();
        environment.put("TEMPORAL_ADDRESS", address);
        assertThat(TemporalConnection.isConfigured(environment)).isTrue();
    }

    @Test
    void variablesChooseAndOverrideAProfileOfTheFile() throws IOException {
        writeFile("[profile.lab]\naddress = '" + address + "'\nnamespace = 'from-file'\n");
        assertThat(TemporalConnection.isConfigured(environment)).isFalse();

        environment.put("TEMPORAL_PROFILE", "lab");
        environment.put("TEMPORAL_NAMESPACE", "from-variable");
        assertThat(TemporalConnection.isConfigured(environment)).isTrue();
        try (TemporalConnection connection = connect()) {
            assertThat(connection.address()).isEqualTo(address);
            assertThat(connection.namespace()).isEqualTo("from-variable");
            assertThat(connection.client().getOptions().getIdentity()).isEqualTo("tester");
        }
    }

    @Test
    void malformedFileIsNamed() throws IOException {
        writeFile("[profile");
        assertThatThrownBy(() -> TemporalConnection.isConfigured(environment))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("temporal.toml");
    }

    @Test
    void missingCertificateIsNamed() {
        environment.put("TEMPORAL_ADDRESS", address);
        environment.put("TEMPORAL_TLS_SERVER_CA_CERT_PATH", home + "/absent.pem");
        assertThatThrownBy(this::connect)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("absent.pem");
    }

    @Test
    void keyIsSentInPlaintextOnlyWhenTlsIsTurnedOff() throws IOException {
        environment.put("TEMPORAL_ADDRESS", address);
        environment.put("TEMPORAL_API_KEY", "made-up");
        for (String tls : List.of("", "1", "true")) {
            environment.put("TEMPORAL_TLS", tls);
            try (TemporalConnection connection = connect()) {
                assertThatThrownBy(() -> connection.requireReachable(Duration.ofMillis(500)))
                        .isInstanceOf(IOException.class);
            }
        }
        assertThat(credentials).isEmpty();

        environment.put("TEMPORAL_TLS", "false");
        try (TemporalConnection connection = connect()) {
            connection.requireReachable(PATIENCE);
        }
        assertThat(credentials).containsOnly("Bearer made-up");
    }

    @Test
    void unclearTlsSwitchIsRefused() {
        environment.put("TEMPORAL_ADDRESS", address);
        environment.put("TEMPORAL_TLS", "yes");
        assertThatThrownBy(this::connect).hasMessageContaining("TEMPORAL_TLS must be true or false");
    }

    @Test
    void unknownNamespaceIsNamed() {
        environment.put("TEMPORAL_ADDRESS", address);
        environment.put("TEMPORAL_NAMESPACE", "absent");
        try (TemporalConnection connection = connect()) {
            assertThatThrownBy(() -> connection.requireReachable(PATIENCE))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("has no namespace \"absent\"");
        }
    }

    @Test
    void absentServerIsNoticedOnlyWhenAskedFor() {
        String nobody = "127.0.0.1:" + Ports.preferred(0);
        try (TemporalConnection connection = TemporalConnection.local(nobody, STANDARD_INSTANCE, "tester")) {
            assertThatThrownBy(() -> connection.requireReachable(Duration.ofMillis(300)))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(nobody + " does not answer");
        }
    }

    @Test
    void pollDuringAnOutageComesBackEmptyInsteadOfFailing() throws Exception {
        try (TemporalConnection connection = TemporalConnection.local(address, STANDARD_INSTANCE, "tester")) {
            connection.requireReachable(PATIENCE);
            stop();
            assertThatThrownBy(() -> connection.requireReachable(Duration.ofMillis(200)))
                    .isInstanceOf(IOException.class);

            assertThat(connection
                            .client()
                            .getWorkflowServiceStubs()
                            .blockingStub()
                            .withDeadlineAfter(200, MILLISECONDS)
                            .pollActivityTaskQueue(PollActivityTaskQueueRequest.getDefaultInstance()))
                    .isEqualTo(PollActivityTaskQueueResponse.getDefaultInstance());
        }
    }

    private TemporalConnection connect() {
        return TemporalConnection.fromEnvironment(environment, STANDARD_INSTANCE, "tester");
    }

    private void writeFile(String text) throws IOException {
        for (String folder : List.of(".config/temporalio", "Library/Application Support/temporalio")) {
            Files.writeString(Files.createDirectories(home.resolve(folder)).resolve("temporal.toml"), text);
        }
    }

    private static final class DefaultNamespaceOnly extends WorkflowServiceImplBase {
        @Override
        public void getSystemInfo(GetSystemInfoRequest request, StreamObserver<GetSystemInfoResponse> reply) {
            reply.onNext(GetSystemInfoResponse.getDefaultInstance());
            reply.onCompleted();
        }

        @Override
        public void describeNamespace(
                DescribeNamespaceRequest request, StreamObserver<DescribeNamespaceResponse> reply) {
            if (request.getNamespace().equals("default")) {
                reply.onNext(DescribeNamespaceResponse.getDefaultInstance());
                reply.onCompleted();
            } else {
                reply.onError(Status.NOT_FOUND.asException());
            }
        }
    }

    private final class CredentialRecorder implements ServerInterceptor {
        @Override
        public <Q, R> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
            credentials.add(headers.get(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER)));
            return next.startCall(call, headers);
        }
    }
}
