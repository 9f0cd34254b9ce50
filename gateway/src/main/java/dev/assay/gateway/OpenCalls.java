package dev.assay.gateway;

import dev.assay.gateway.wire.GatewayApi;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Deadline;
import io.grpc.ForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The calls that are being served. It ends one that lasts too long, and all of a host that has been revoked. */
final class OpenCalls {
    private final Set<Watched<?, ?>> calls = ConcurrentHashMap.newKeySet();

    /** Starts to serve a call, and runs {@code ended} once it is over. */
    <Q, A> ServerCall.Listener<Q> watch(
            Caller caller,
            ServerCall<Q, A> call,
            Metadata headers,
            ServerCallHandler<Q, A> handler,
            Duration limit,
            Runnable ended) {
        Watched<Q, A> watched = new Watched<>(call, caller, Deadline.after(limit.toMillis(), TimeUnit.MILLISECONDS));
        calls.add(watched);
        // A listener hears of the end only when its handler has returned, so hanging up frees nothing early.
        return new SimpleForwardingServerCallListener<>(
                Contexts.interceptCall(Context.current().withValue(Caller.KEY, caller), watched, headers, handler)) {
            @Override
            public void onComplete() {
                end();
                super.onComplete();
            }

            @Override
            public void onCancel() {
                end();
                super.onCancel();
            }

            private void end() {
                calls.remove(watched);
                ended.run();
            }
        };
    }

    void endOverdue() {
        calls.stream()
                .filter(call -> call.deadline.isExpired())
                .forEach(call -> call.close(
                        Status.DEADLINE_EXCEEDED.withDescription("the call has taken too long"), new Metadata()));
    }

    /** One for each host that has a call open. */
    Collection<Caller> callers() {
        return calls.stream()
                .filter(call -> !call.getMethodDescriptor().equals(GatewayApi.JOIN))
                .map(call -> call.caller)
                .collect(Collectors.toMap(Caller::name, caller -> caller, (first, second) -> first))
                .values();
    }

    void endAllOf(Caller revoked) {
        calls.stream()
                .filter(call -> call.caller.quota().equals(revoked.quota()))
                .forEach(call -> Calls.refuse(call, HostStandings.revoked(revoked.name())));
    }

    /** A call that another thread may close under its handler, which gRPC's own does not allow. */
    private static final class Watched<Q, A> extends ForwardingServerCall.SimpleForwardingServerCall<Q, A> {
        final Caller caller;
        final Deadline deadline;
        private boolean closed;

        Watched(ServerCall<Q, A> call, Caller caller, Deadline deadline) {
            super(call);
            this.caller = caller;
            this.deadline = deadline;
        }

        @Override
        public synchronized void sendHeaders(Metadata headers) {
            if (!closed) {
                super.sendHeaders(headers);
            }
        }

        @Override
        public synchronized void sendMessage(A message) {
            if (!closed) {
                super.sendMessage(message);
            }
        }

        @Override
        public synchronized void close(Status status, Metadata trailers) {
            if (!closed) {
                closed = true;
                super.close(status, trailers);
            }
        }
    }
}
