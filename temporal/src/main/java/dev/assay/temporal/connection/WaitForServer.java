package dev.assay.temporal.connection;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.temporal.serviceclient.MetricsTag;
import java.io.InputStream;
import java.util.Set;

/**
 * Makes long polls and the results of tasks wait for a server that is down, instead of failing.
 *
 * <p>After each failure the SDK sleeps longer, up to a minute for a poll and five seconds for a result, and has no
 * setting for it. A worker would stay idle for about as long again as the outage lasted.
 */
final class WaitForServer implements ClientInterceptor {
    private static final Set<String> TASK_POLLS = Set.of("PollWorkflowTaskQueue", "PollActivityTaskQueue");

    @Override
    public <Q, R> ClientCall<Q, R> interceptCall(MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
        String name = String.valueOf(method.getBareMethodName());
        if (TASK_POLLS.contains(name)) {
            return emptyOnExpiry(method, next.newCall(method, options.withWaitForReady()));
        }
        boolean awaitsHistory = Boolean.TRUE.equals(options.getOption(MetricsTag.HISTORY_LONG_POLL_CALL_OPTIONS_KEY));
        return next.newCall(method, awaitsHistory || name.startsWith("Respond") ? options.withWaitForReady() : options);
    }

    /** An outage can outlast a poll. An empty reply means "no task", after which the SDK polls again at once. */
    private static <Q, R> ClientCall<Q, R> emptyOnExpiry(MethodDescriptor<Q, R> method, ClientCall<Q, R> call) {
        return new SimpleForwardingClientCall<>(call) {
            @Override
            public void start(Listener<R> listener, Metadata headers) {
                super.start(new EmptyOnExpiry<>(method, listener), headers);
            }
        };
    }

    private static final class EmptyOnExpiry<R> extends SimpleForwardingClientCallListener<R> {
        private final MethodDescriptor<?, R> method;
        private boolean answered;

        EmptyOnExpiry(MethodDescriptor<?, R> method, ClientCall.Listener<R> listener) {
            super(listener);
            this.method = method;
        }

        @Override
        public void onMessage(R message) {
            answered = true;
            super.onMessage(message);
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            if (status.getCode() == Status.Code.DEADLINE_EXCEEDED && !answered) {
                super.onMessage(method.parseResponse(InputStream.nullInputStream()));
                super.onClose(Status.OK, trailers);
            } else {
                super.onClose(status, trailers);
            }
        }
    }
}
