package dev.assay.gateway;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.assay.crypto.Identity;
import dev.assay.crypto.TlsIdentity;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.gateway.wire.Limits;
import dev.assay.gateway.wire.Protocol;
import dev.assay.gateway.wire.Tls;
import io.grpc.HandlerRegistry;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.stub.ServerCalls;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The gateway. It keeps only caches and counts, so a restart or a second coordinator loses nothing. */
public final class Gateway implements AutoCloseable {
    private final SslContext tls;
    private final Door door;
    private final List<ServerServiceDefinition> services;
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("gateway-%d")
            .setDaemon(true)
            .build());
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setNameFormat("patrol").setDaemon(true).build());
    private @Nullable Server server;

    public Gateway(Identity owner, WorkflowClient client, Roster roster, Blobs blobs, Till till, Clock clock) {
        this.tls = Tls.server(new TlsIdentity(owner));
        Members members = new Members(roster);
        TaskTokens tokens = new TaskTokens(owner);
        TaskQueues queues = new TaskQueues(client);
        WorkerRelay workers = new WorkerRelay(queues, tokens, members, clock);
        BlobRelay relay = new BlobRelay(blobs, tokens, clock);
        Admissions admissions = new Admissions(owner.publicIdentity(), roster, members, tokens, blobs, clock);
        OpenCalls open = new OpenCalls();
        this.door = new Door(members, tokens, open, clock);
        var unused = timer.scheduleWithFixedDelay(
                new Patrol(open, members, queues, threads), 500, 500, TimeUnit.MILLISECONDS);
        this.services = List.of(
                workers.service(),
                ServerServiceDefinition.builder(Protocol.SERVICE)
                        .addMethod(Protocol.JOIN, Calls.unary(admissions::join))
                        .addMethod(Protocol.GREET, Calls.unary(admissions::greet))
                        .addMethod(Protocol.ANNOUNCE, Calls.unary(admissions::announce))
                        .addMethod(Protocol.LOG, Calls.unary(admissions::log))
                        .addMethod(
                                Protocol.BALANCE, Calls.unary((host, nothing) -> till.wallet(members.identity(host))))
                        .addMethod(
                                Protocol.WITHDRAW,
                                Calls.unary((host, request) ->
                                        till.withdraw(members.identity(host), request.sequence(), request.credits())))
                        .addMethod(Protocol.FETCH, ServerCalls.asyncServerStreamingCall(relay::fetch))
                        .addMethod(Protocol.UPLOAD, ServerCalls.asyncClientStreamingCall(relay::upload))
                        .addMethod(Protocol.COLLECT, Calls.unary(relay::collect))
                        .build());
    }

    /** Starts to serve unless it does, and returns the port. It may be called again if it fails. */
    public synchronized int listen(InetSocketAddress address) throws IOException {
        if (server != null) {
            return server.getPort();
        }
        server = NettyServerBuilder.forAddress(address)
                .sslContext(tls)
                .executor(threads)
                .addServices(services)
                .fallbackHandlerRegistry(new Forbidden())
                .intercept(door)
                .maxInboundMessageSize(Limits.MESSAGE_BYTES)
                .maxConcurrentCallsPerConnection(2 * Limits.OPEN_CALLS)
                .maxConnectionIdle(1, TimeUnit.MINUTES)
                // The polls of a host that was cut off must not go on taking its tasks.
                .keepAliveTime(GatewayLink.PING.toSeconds(), TimeUnit.SECONDS)
                .keepAliveTimeout(GatewayLink.PING.toSeconds(), TimeUnit.SECONDS)
                .permitKeepAliveTime(GatewayLink.PING.toSeconds() / 2, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .build()
                .start();
        return server.getPort();
    }

    @Override
    public synchronized void close() {
        if (server != null) {
            try {
                server.shutdownNow().awaitTermination(2, TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        timer.shutdownNow();
        threads.shutdownNow();
    }

    /** Every call that is not listed. */
    private static final class Forbidden extends HandlerRegistry {
        @Override
        public ServerMethodDefinition<?, ?> lookupMethod(String name, @Nullable String authority) {
            return ServerMethodDefinition.create(
                    Protocol.LOG.toBuilder().setFullMethodName(name).build(), (call, headers) -> {
                        call.close(
                                Status.PERMISSION_DENIED.withDescription(
                                        "a host may work on its own tasks, and do nothing else"),
                                new Metadata());
                        return new ServerCall.Listener<>() {};
                    });
        }
    }
}
