package dev.assay.gateway.wire;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.crypto.TlsIdentity;
import dev.assay.orchestration.payload.Converter;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.chain.Cheque;
import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.ledger.Receipt;
import dev.assay.workflow.ledger.Wallet;
import dev.assay.workflow.ledger.Withdrawal;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.temporal.client.WorkflowClient;
import io.temporal.serviceclient.GrpcCompression;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A host's one connection, which it opens itself, so that it needs no open port. A call that fails throws
 * {@link StatusRuntimeException}.
 */
public final class GatewayLink implements AutoCloseable {
    /** A link that was cut sends no word of it, so only an unanswered ping shows it. */
    public static final Duration PING = Duration.ofSeconds(10);

    private static final Duration SHORT_CALL = Duration.ofSeconds(30);

    private final HostName name;
    private final Identity identity;
    private final TlsIdentity tls;
    private final TemporalConnection temporal;
    private final Channel channel;
    private final CompletableFuture<StatusRuntimeException> shutOut = new CompletableFuture<>();
    private volatile boolean welcomed;

    /** Does not connect yet. The interceptors see the worker's calls. */
    public GatewayLink(
            HostAndPort address,
            Sha256 certificate,
            HostName name,
            Identity identity,
            ClientInterceptor... interceptors) {
        this.name = name;
        this.identity = identity;
        this.tls = new TlsIdentity(identity);
        Credentials credentials = new Credentials(name, refusal -> {
            if (welcomed) {
                shutOut.complete(refusal);
            }
        });
        WorkflowServiceStubsOptions.Builder options = WorkflowServiceStubsOptions.newBuilder()
                .setTarget("dns:///" + address)
                .setSslContext(Tls.client(tls, certificate))
                .setGrpcCompression(GrpcCompression.NONE)
                .setKeepAliveTime(PING)
                .setKeepAliveTimeout(PING)
                .setChannelInitializer(builder -> builder.intercept(credentials));
        List.of(interceptors).forEach(options::addGrpcClientInterceptor);
        this.temporal = TemporalConnection.throughGateway(options, Converter.JSON, name.value());
        this.channel = temporal.client().getWorkflowServiceStubs().getRawChannel();
    }

    /** For an activity worker. The gateway refuses all else. */
    public WorkflowClient client() {
        return temporal.client();
    }

    /** Completes with the gateway's refusal if it turns this host away after having welcomed it. */
    public CompletableFuture<StatusRuntimeException> shutOut() {
        return shutOut.copy();
    }

    public void join(Invitation invitation) {
        PublicIdentity keys = identity.publicIdentity();
        Signature proof = identity.sign(GatewayApi.Join.statement(name, keys, tls.fingerprint()));
        ClientCalls.blockingUnaryCall(
                channel, GatewayApi.JOIN, within(SHORT_CALL), new GatewayApi.Join(invitation, keys, proof));
    }

    /** Says that the host's process has started. */
    public GatewayApi.Welcome greet() {
        GatewayApi.Welcome welcome =
                ClientCalls.blockingUnaryCall(channel, GatewayApi.GREET, within(SHORT_CALL), new GatewayApi.Done());
        welcomed = true;
        return welcome;
    }

    /** Appends what the gateway sends for a blob to the buffer, which has just the room for it. The caller checks it. */
    public void fetch(byte[] task, GatewayApi.Fetch request, ByteBuffer bytes) {
        try (Context.CancellableContext scope = Context.current().withCancellation()) {
            scope.run(() -> {
                Iterator<byte[]> parts =
                        ClientCalls.blockingServerStreamingCall(forTask(task), GatewayApi.FETCH, transfer(), request);
                while (parts.hasNext()) {
                    byte[] part = parts.next();
                    if (part.length > bytes.remaining()) {
                        throw Status.DATA_LOSS
                                .withDescription("is longer than stated")
                                .asRuntimeException();
                    }
                    bytes.put(part);
                }
            });
        }
    }

    /** Sends the remaining bytes, and leaves the buffer's position alone. */
    public BlobRef upload(byte[] task, ByteBuffer bytes) {
        return upload(forTask(task), bytes.duplicate());
    }

    /** The same, so that it can be resumed, and without the first so many bytes. */
    public BlobRef upload(byte[] task, ByteBuffer bytes, Sha256 hash, long offset) {
        Metadata headers = new Metadata();
        headers.put(GatewayApi.UPLOAD_HEADER, hash.hex() + " " + offset);
        return upload(
                ClientInterceptors.intercept(forTask(task), MetadataUtils.newAttachHeadersInterceptor(headers)),
                bytes.slice().position(Math.toIntExact(offset)));
    }

    /** Makes one of the short calls that go with a transfer. */
    public <Q, A> A ask(byte[] task, MethodDescriptor<Q, A> method, Q request) {
        return ClientCalls.blockingUnaryCall(forTask(task), method, transfer(), request);
    }

    private static BlobRef upload(Channel channel, ByteBuffer rest) {
        var call = ClientCalls.blockingClientStreamingCall(channel, GatewayApi.UPLOAD, transfer());
        try {
            boolean wanted = true;
            while (wanted && rest.hasRemaining()) {
                byte[] part = new byte[Math.min(GatewayApi.PART_BYTES, rest.remaining())];
                rest.get(part);
                wanted = call.write(part);
            }
            call.halfClose();
            BlobRef stored = requireNonNull(call.read());
            // The call ends only once its status has been read.
            var unused = call.hasNext();
            return stored;
        } catch (StatusException e) {
            throw e.getStatus().asRuntimeException(e.getTrailers());
        } catch (InterruptedException e) {
            call.cancel("the task was stopped", e);
            Thread.currentThread().interrupt();
            throw Status.CANCELLED.withCause(e).asRuntimeException();
        }
    }

    /** Has the owner fetch a blob from this host's own Kubo node, and returns its name in the owner's store. */
    public BlobRef collect(byte[] task, BlobRef blob) {
        return ClientCalls.blockingUnaryCall(forTask(task), GatewayApi.COLLECT, transfer(), blob);
    }

    /** Replaces this host's log of the task's job. */
    public void log(byte[] task, byte[] text, Duration limit) {
        ClientCalls.blockingUnaryCall(forTask(task), GatewayApi.LOG, within(limit), text);
    }

    /** Sends and fetches so many bytes of nothing. */
    public void probe(int up, int down) {
        ClientCalls.blockingUnaryCall(
                channel,
                GatewayApi.PROBE,
                within(SHORT_CALL),
                ByteBuffer.allocate(Integer.BYTES + up).putInt(down).array());
    }

    public Wallet balance() {
        return ClientCalls.blockingUnaryCall(channel, GatewayApi.BALANCE, within(SHORT_CALL), new GatewayApi.Done());
    }

    public Receipt withdraw(Withdrawal request) {
        return ClientCalls.blockingUnaryCall(channel, GatewayApi.WITHDRAW, within(SHORT_CALL), request);
    }

    public Optional<Cheque> cheque(JobKey job) {
        return Optional.ofNullable(ClientCalls.blockingUnaryCall(channel, GatewayApi.CHEQUE, within(SHORT_CALL), job)
                .cheque());
    }

    /** Replaces what this host is known to hold. */
    public void announce(Announcement announcement) {
        ClientCalls.blockingUnaryCall(channel, GatewayApi.ANNOUNCE, within(SHORT_CALL), announcement);
    }

    @Override
    public void close() {
        temporal.close();
    }

    private Channel forTask(byte[] task) {
        Metadata headers = new Metadata();
        headers.put(GatewayApi.TASK_HEADER, task);
        return ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    private static CallOptions within(Duration limit) {
        return CallOptions.DEFAULT.withDeadlineAfter(limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** It waits for a gateway that is away, with no limit of its own: its task has a deadline, and then stops it. */
    private static CallOptions transfer() {
        return CallOptions.DEFAULT.withWaitForReady();
    }
}
