package dev.assay.host;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.TlsIdentity;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.gateway.wire.Invitation;
import dev.assay.gateway.wire.Tls;
import dev.assay.workflow.message.HostName;
import io.grpc.ClientInterceptor;
import io.grpc.HandlerRegistry;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerMethodDefinition;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** A gateway on loopback that answers as a test tells it to, and a host's link to it. */
final class StandInGateway implements AutoCloseable {
    static final HostName NAME = new HostName("alice");

    final Identity owner = Identity.generate();
    final Identity host = Identity.generate();
    final HostAndPort address;
    final Sha256 certificate = new TlsIdentity(owner).fingerprint();
    final GatewayLink link;

    private final Map<String, ServerMethodDefinition<?, ?>> methods = new ConcurrentHashMap<>();
    private final Server server;

    StandInGateway(ClientInterceptor... interceptors) throws IOException {
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0))
                .sslContext(Tls.server(new TlsIdentity(owner)))
                .fallbackHandlerRegistry(new HandlerRegistry() {
                    @Override
                    public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
                        return methods.get(name);
                    }
                })
                .build()
                .start();
        address = HostAndPort.fromParts("127.0.0.1", server.getPort());
        link = new GatewayLink(address, certificate, NAME, host, interceptors);
    }

    /** Answers a call from now on, and returns the requests as they come. The function may throw a status. */
    <Q, A> List<Q> answer(MethodDescriptor<Q, A> method, Function<Q, A> answers) {
        List<Q> requests = new CopyOnWriteArrayList<>();
        methods.put(
                method.getFullMethodName(),
                ServerMethodDefinition.create(method, ServerCalls.asyncUnaryCall((request, reply) -> {
                    requests.add(request);
                    try {
                        reply.onNext(answers.apply(request));
                        reply.onCompleted();
                    } catch (StatusRuntimeException refusal) {
                        reply.onError(refusal);
                    }
                })));
        return requests;
    }

    <Q, A> List<Q> refuse(MethodDescriptor<Q, A> method, StatusRuntimeException refusal) {
        return answer(method, request -> {
            throw refusal;
        });
    }

    Invitation invitation() {
        return Invitation.sign(owner, new Invitation.Terms(NAME, false, 0, Long.MAX_VALUE), address);
    }

    @Override
    public void close() {
        link.close();
        server.shutdownNow();
    }
}
