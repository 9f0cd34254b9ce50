package dev.assay.temporal.gateway;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.protobuf.ByteString;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.TlsIdentity;
import dev.assay.temporal.wire.Protocol;
import dev.assay.temporal.wire.Refusal;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** Comes before every call: the protocol's version, who is calling, and that host's limits. */
final class Door implements ServerInterceptor {
    private static final int STRANGERS_PER_SECOND = 5;
    private static final int BURST_OF_STRANGERS = 500;

    private final Members members;
    private final Ticker clock;
    private final Consumer<Caller> whenRevoked;
    /** Only for hosts that are on record. */
    private final Map<Known, Quota> quotas = new ConcurrentHashMap<>();
    /** By address. A stranger's call costs a look-up in Temporal. */
    private final LoadingCache<InetAddress, Allowance> strangers;

    private record Known(HostName name, Sha256 certificate) {}

    Door(Members members, Ticker clock, Consumer<Caller> whenRevoked) {
        this.members = members;
        this.clock = clock;
        this.whenRevoked = whenRevoked;
        this.strangers = CacheBuilder.newBuilder()
                .maximumSize(10_000)
                .build(CacheLoader.from(address -> new Allowance(STRANGERS_PER_SECOND, BURST_OF_STRANGERS, clock)));
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Caller caller;
        Runnable ended;
        try {
            requireVersion(headers.get(Protocol.VERSION_HEADER));
            caller = identify(call, headers);
            ended = caller.quota().begin(call.getMethodDescriptor());
        } catch (StatusRuntimeException refusal) {
            call.close(refusal.getStatus(), Objects.requireNonNullElseGet(refusal.getTrailers(), Metadata::new));
            return new ServerCall.Listener<>() {};
        }
        // A listener hears of the end only when its handler has returned, so hanging up frees nothing early.
        return new SimpleForwardingServerCallListener<>(
                Contexts.interceptCall(Context.current().withValue(Caller.KEY, caller), call, headers, next)) {
            @Override
            public void onComplete() {
                ended.run();
                super.onComplete();
            }

            @Override
            public void onCancel() {
                ended.run();
                super.onCancel();
            }
        };
    }

    private static void requireVersion(@Nullable String stated) {
        if (stated == null || !stated.matches("[0-9]{1,6}")) {
            throw Refusal.VERSION.because("this is an Assay gateway. Join it with 'assay host --join INVITATION'.");
        }
        int version = Integer.parseInt(stated);
        if (version != Protocol.VERSION) {
            throw Refusal.VERSION.because(
                    "this host speaks protocol " + version + " and the coordinator " + Protocol.VERSION + ". Upgrade "
                            + (version < Protocol.VERSION ? "this host." : "the coordinator."));
        }
    }

    private Caller identify(ServerCall<?, ?> call, Metadata headers) {
        HostName name = name(headers);
        Sha256 certificate = certificate(call);
        ByteString task =
                ByteString.copyFrom(Objects.requireNonNullElse(headers.get(Protocol.TASK_HEADER), new byte[0]));
        Known claimed = new Known(name, certificate);
        if (!quotas.containsKey(claimed)) {
            var from = (InetSocketAddress) requireNonNull(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
            if (!strangers.getUnchecked(from.getAddress()).take()) {
                throw Status.RESOURCE_EXHAUSTED
                        .withDescription("too many calls with unknown keys come from this address")
                        .asRuntimeException();
            }
        }
        Optional<HostStanding> standing = members.find(name, certificate);
        boolean joining = call.getMethodDescriptor().equals(Protocol.JOIN);
        if (standing.isEmpty() && !joining) {
            throw Refusal.UNKNOWN.because(
                    "the coordinator knows no host " + name + " with these keys. Ask the owner for an invitation.");
        }
        if (standing.isEmpty()) {
            return new Caller(name, certificate, new Quota(clock), task);
        }
        Caller caller = new Caller(name, certificate, quotas.computeIfAbsent(claimed, known -> new Quota(clock)), task);
        if (standing.get().revoked() && !joining) {
            whenRevoked.accept(caller);
            throw Members.revoked(name);
        }
        return caller;
    }

    private static HostName name(Metadata headers) {
        try {
            return new HostName(Objects.toString(headers.get(Protocol.NAME_HEADER), ""));
        } catch (IllegalArgumentException e) {
            throw Refusal.UNKNOWN.because(String.valueOf(e.getMessage()));
        }
    }

    private static Sha256 certificate(ServerCall<?, ?> call) {
        SSLSession session = requireNonNull(call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION));
        try {
            return TlsIdentity.fingerprint(session.getPeerCertificates()[0]);
        } catch (SSLPeerUnverifiedException e) {
            throw Refusal.UNKNOWN.because("the host showed no certificate");
        }
    }
}
