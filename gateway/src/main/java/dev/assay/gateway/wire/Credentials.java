package dev.assay.gateway.wire;

import dev.assay.workflow.message.HostName;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.function.Consumer;

/** Says on each call who is calling, and notices when the gateway has shut that host out. */
final class Credentials implements ClientInterceptor {
    private final HostName name;
    private final Consumer<StatusRuntimeException> refusals;

    Credentials(HostName name, Consumer<StatusRuntimeException> refusals) {
        this.name = name;
        this.refusals = refusals;
    }

    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        return new SimpleForwardingClientCall<>(next.newCall(method, options)) {
            @Override
            public void start(Listener<A> listener, Metadata headers) {
                headers.put(GatewayApi.NAME_HEADER, name.value());
                headers.put(GatewayApi.VERSION_HEADER, Integer.toString(GatewayApi.VERSION));
                super.start(
                        new SimpleForwardingClientCallListener<>(listener) {
                            @Override
                            public void onClose(Status status, Metadata trailers) {
                                if (Refusal.in(trailers).isPresent()) {
                                    refusals.accept(status.asRuntimeException(trailers));
                                }
                                super.onClose(status, trailers);
                            }
                        },
                        headers);
            }
        };
    }
}
