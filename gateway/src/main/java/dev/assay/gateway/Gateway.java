package dev.assay.gateway;

import com.google.common.base.Ticker;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.assay.activities.owner.LinkMeter;
import dev.assay.activities.owner.Outages;
import dev.assay.activities.registry.BankTasks;
import dev.assay.activities.registry.Chequebooks;
import dev.assay.activities.registry.HostDirectory;
import dev.assay.activities.registry.ResetRuns;
import dev.assay.activities.registry.Settlers;
import dev.assay.crypto.Identity;
import dev.assay.crypto.TlsIdentity;
import dev.assay.gateway.wire.GatewayApi;
import dev.assay.gateway.wire.GatewayLimits;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.gateway.wire.Tls;
import dev.assay.store.BlobStore;
import dev.assay.store.Vault;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.ledger.Receipt;
import dev.assay.workflow.ledger.Withdrawal;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import io.grpc.HandlerRegistry;
import io.grpc.Server;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.stub.ServerCalls;
import io.temporal.client.WorkflowClient;
import io.temporal.common.interceptors.WorkerInterceptor;
import io.temporal.failure.ApplicationFailure;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The gateway. It keeps only caches and counts, so a restart or a second coordinator loses nothing. */
public final class Gateway implements AutoCloseable {
    private final SslContext tls;
    private final CallGuard guard;
    private final List<ServerServiceDefinition> services;
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("gateway-%d")
            .setDaemon(true)
            .build());
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
            .setNameFormat("revocations")
            .setDaemon(true)
            .build());
    private final ConnectionLimiter connections = new ConnectionLimiter();
    private final HostStandings standings;
    private final PresenceRelay presence;
    private final PollRations polls;
    private @Nullable Server server;

    public Gateway(Identity owner, WorkflowClient client, BlobStore store, Outages outages, LinkMeter meter) {
        Vault vault = new Vault(store, owner);
        HostDirectory hosts = new HostDirectory(client, vault);
        StoredBlobs blobs = new StoredBlobs(store, vault, outages, meter);
        BankTasks bank = new BankTasks(owner, client, vault, Settlers.NO_CHAIN);
        Chequebooks cheques = new Chequebooks(vault);
        this.tls = Tls.server(new TlsIdentity(owner));
        this.standings = new HostStandings(hosts);
        TaskTokens tokens = new TaskTokens(owner);
        TaskQueues queues = new TaskQueues(client);
        this.presence = new PresenceRelay(queues, Ticker.systemTicker());
        this.polls = new PollRations(presence::hosts);
        WorkerRelay workers = new WorkerRelay(queues, tokens, standings, new ResetRuns(client), presence, polls);
        OpenUploads uploads = new OpenUploads();
        BlobRelay relay = new BlobRelay(blobs, tokens, uploads);
        HostRecordCalls records =
                new HostRecordCalls(owner.publicIdentity(), hosts, standings, tokens, blobs, vault, polls);
        OpenCalls open = new OpenCalls();
        this.guard = new CallGuard(standings, tokens, open, connections);
        var unused = timer.scheduleWithFixedDelay(
                new RevocationWatcher(open, standings, queues, threads), 500, 500, TimeUnit.MILLISECONDS);
        var unusedTidying = timer.scheduleWithFixedDelay(
                () -> {
                    presence.dropSilent(
                            open.callers().stream().map(Caller::name).collect(Collectors.toSet()), polls::wake);
                    uploads.dropAbandoned();
                },
                1,
                1,
                TimeUnit.SECONDS);
        this.services = List.of(
                workers.service(),
                ServerServiceDefinition.builder(GatewayApi.SERVICE)
                        .addMethod(GatewayApi.JOIN, Calls.unary(records::join))
                        .addMethod(GatewayApi.GREET, Calls.unary(records::greet))
                        .addMethod(GatewayApi.ANNOUNCE, Calls.unary(records::announce))
                        .addMethod(GatewayApi.PROBE, Calls.unary((host, request) -> probe(request)))
                        .addMethod(GatewayApi.LOG, Calls.unary(records::log))
                        .addMethod(
                                GatewayApi.BALANCE,
                                Calls.unary((host, nothing) -> bank.wallet(standings.identity(host))))
                        .addMethod(
                                GatewayApi.WITHDRAW,
                                Calls.unary((host, request) -> withdraw(bank, standings.identity(host), request)))
                        .addMethod(
                                GatewayApi.CHEQUE,
                                Calls.unary((host, job) -> cheque(cheques, standings.identity(host), job)))
                        .addMethod(GatewayApi.FETCH, ServerCalls.asyncServerStreamingCall(relay::fetch))
                        .addMethod(GatewayApi.UPLOAD, ServerCalls.asyncClientStreamingCall(relay::upload))
                        .addMethod(GatewayApi.RECEIVED, Calls.unary(relay::received))
                        .addMethod(GatewayApi.LOCATE, Calls.unary(relay::locate))
                        .addMethod(GatewayApi.RESERVE, Calls.unary(relay::reserve))
                        .addMethod(GatewayApi.COLLECT, Calls.unary(relay::collect))
                        .build());
    }

    /** For the workflow workers of this process, whose news for hosts it passes on. */
    public WorkerInterceptor news() {
        return new HostNews(
                host -> {
                    standings.forget(host);
                    presence.hasNews(host);
                },
                polls::wake);
    }

    /** Empty unless the host reports to this gateway. */
    public Optional<Presence> presenceOf(HostName host) {
        return presence.of(host);
    }

    /** As the gateway last read it. */
    public Optional<HostStanding> standingOf(HostName host) {
        return standings.lastKnown(host);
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
                .intercept(guard)
                .addTransportFilter(connections)
                .handshakeTimeout(20, TimeUnit.SECONDS)
                .maxInboundMessageSize(GatewayLimits.MESSAGE_BYTES)
                .maxConcurrentCallsPerConnection(2 * GatewayLimits.OPEN_CALLS)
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

    private static byte[] probe(byte[] request) {
        int wanted = request.length < Integer.BYTES ? -1 : Ints.fromByteArray(request);
        if (wanted < 0 || wanted > GatewayLimits.PROBE_BYTES) {
            throw Calls.invalid("a probe may ask for " + GatewayLimits.PROBE_BYTES + " bytes");
        }
        return new byte[wanted];
    }

    private static Receipt withdraw(BankTasks bank, HostIdentity host, Withdrawal request) {
        try {
            return bank.withdraw(host, request.sequence(), request.credits());
        } catch (ApplicationFailure refusal) {
            throw Status.FAILED_PRECONDITION
                    .withDescription(refusal.getOriginalMessage())
                    .asRuntimeException();
        }
    }

    private static GatewayApi.Latest cheque(Chequebooks cheques, HostIdentity host, JobKey job) {
        return cheques.latest(job)
                .map(signed -> new GatewayApi.Latest(signed.cheques().get(host.name())))
                .orElseThrow(() -> Status.NOT_FOUND
                        .withDescription("no such job pays on a chain")
                        .asRuntimeException());
    }

    /** Every call that is not listed. */
    private static final class Forbidden extends HandlerRegistry {
        @Override
        public ServerMethodDefinition<?, ?> lookupMethod(String name, @Nullable String authority) {
            return ServerMethodDefinition.create(
                    GatewayApi.LOG.toBuilder().setFullMethodName(name).build(),
                    (call, headers) ->
                            Calls.refuse(call, Calls.denied("a host may work on its own tasks, and do nothing else")));
        }
    }
}
