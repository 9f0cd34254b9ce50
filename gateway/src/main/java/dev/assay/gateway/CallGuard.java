package dev.assay.gateway;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.protobuf.ByteString;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.TlsIdentity;
import dev.assay.gateway.wire.GatewayApi;
import dev.assay.gateway.wire.Refusal;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import io.grpc.Attributes;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.StatusRuntimeException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** Comes before every call: the protocol's version, who is calling, and that host's limits. */
final class CallGuard implements ServerInterceptor {
    private static final int STRANGERS_PER_SECOND = 5;
    private static final int BURST_OF_STRANGERS = 500;
    // A greeting that is refused, the join, and the greeting after it.
    private static final int CALLS_TO_JOIN = 3;
    private static final int OPEN_JOINS = 32;
    private static final Duration LONGEST_JOIN = Duration.ofSeconds(15);
    private static final Duration LONGEST_CALL = Duration.ofMinutes(2);

    private final HostStandings standings;
    private final TaskTokens tokens;
    private final OpenCalls open;
    private final ConnectionLimiter connections;
    /** Only for hosts that are on record. */
    private final Map<HostName, Known> known = new ConcurrentHashMap<>();
    /** By address. A stranger's call costs a look-up in Temporal. */
    private final LoadingCache<InetAddress, TokenBucket> strangers = CacheBuilder.newBuilder()
            .maximumSize(10_000)
            .build(CacheLoader.from(
                    address -> new TokenBucket(STRANGERS_PER_SECOND, BURST_OF_STRANGERS, Ticker.systemTicker())));

    private final Semaphore joins = new Semaphore(OPEN_JOINS);

    private record Known(Sha256 certificate, Quota quota) {}

    CallGuard(HostStandings standings, TaskTokens tokens, OpenCalls open, ConnectionLimiter connections) {
        this.connections = connections;
        this.standings = standings;
        this.tokens = tokens;
        this.open = open;
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Caller caller;
        Duration limit;
        Runnable ended;
        try {
            requireVersion(headers.get(GatewayApi.VERSION_HEADER));
            boolean joining = call.getMethodDescriptor().equals(GatewayApi.JOIN);
            caller = identify(call, headers, joining);
            limit = joining ? LONGEST_JOIN : limit(caller, call.getMethodDescriptor());
            ended = joining ? beginJoin() : caller.quota().begin(call.getMethodDescriptor());
        } catch (StatusRuntimeException refusal) {
            return Calls.refuse(call, refusal);
        }
        return open.watch(caller, call, headers, next, limit, ended);
    }

    private Runnable beginJoin() {
        if (!joins.tryAcquire()) {
            throw Calls.exhausted("too many hosts are joining at once");
        }
        return joins::release;
    }

    /** A transfer may last as long as its task. */
    private Duration limit(Caller caller, MethodDescriptor<?, ?> method) {
        if (!Quota.isTransfer(method)) {
            return LONGEST_CALL;
        }
        return Duration.ofMillis(Math.max(
                        0, tokens.unwrap(caller, caller.task()).deadlineEpochMillis() - System.currentTimeMillis()))
                .plusSeconds(1);
    }

    private static void requireVersion(@Nullable String stated) {
        if (stated == null || !stated.matches("[0-9]{1,6}")) {
            throw Refusal.VERSION.because("this is an Assay gateway. Join it with 'assay host --join INVITATION'.");
        }
        int version = Integer.parseInt(stated);
        if (version != GatewayApi.VERSION) {
            throw Refusal.VERSION.because(
                    "this host speaks protocol " + version + " and the coordinator " + GatewayApi.VERSION + ". Upgrade "
                            + (version < GatewayApi.VERSION ? "this host." : "the coordinator."));
        }
    }

    private Caller identify(ServerCall<?, ?> call, Metadata headers, boolean joining) {
        HostName name = name(headers);
        Sha256 certificate = certificate(call.getAttributes());
        ByteString task =
                ByteString.copyFrom(Objects.requireNonNullElse(headers.get(GatewayApi.TASK_HEADER), new byte[0]));
        Known seen = known.get(name);
        var from = (InetSocketAddress) requireNonNull(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
        boolean isNew = joining || seen == null || !seen.certificate.equals(certificate);
        if (isNew && !strangers.getUnchecked(from.getAddress()).take()) {
            throw Calls.exhausted("too many calls with unknown keys come from this address");
        }
        if (joining) {
            return new Caller(name, certificate, new Quota(Ticker.systemTicker()), task, null);
        }
        HostStanding standing = standings
                .find(
                        name,
                        certificate,
                        GatewayApi.SERVICE.equals(call.getMethodDescriptor().getServiceName()))
                .orElseThrow(() -> Refusal.UNKNOWN.because("the coordinator knows no host " + name
                        + " with these keys. Ask the owner for an invitation."));
        Known now = known.compute(
                name,
                (host, before) ->
                        new Known(certificate, before == null ? new Quota(Ticker.systemTicker()) : before.quota));
        if (standing.revoked()) {
            throw HostStandings.revoked(name);
        }
        if (isNew) {
            // Many hosts can share an address, and all of them are new to a gateway that has just started.
            strangers.getUnchecked(from.getAddress()).giveBack(seen == null ? CALLS_TO_JOIN : 1);
        }
        connections.recognise(call.getAttributes());
        return new Caller(name, certificate, now.quota, task, headers.get(GatewayApi.UPLOAD_HEADER));
    }

    private static HostName name(Metadata headers) {
        try {
            return new HostName(Objects.toString(headers.get(GatewayApi.NAME_HEADER), ""));
        } catch (IllegalArgumentException e) {
            throw Refusal.UNKNOWN.because(String.valueOf(e.getMessage()));
        }
    }

    static Sha256 certificate(Attributes transport) {
        SSLSession session = requireNonNull(transport.get(Grpc.TRANSPORT_ATTR_SSL_SESSION));
        try {
            return TlsIdentity.fingerprint(session.getPeerCertificates()[0]);
        } catch (SSLPeerUnverifiedException e) {
            throw Refusal.UNKNOWN.because("the host showed no certificate");
        }
    }
}
