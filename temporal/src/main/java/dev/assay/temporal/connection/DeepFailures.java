package dev.assay.temporal.connection;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Message;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.temporal.api.failure.v1.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Cuts long chains of causes out of the histories that the server sends. The server stores failures that are nested far
 * deeper than protobuf reads by default, so one such failure from a host would make its job's history unreadable.
 */
final class DeepFailures implements ClientInterceptor {
    private static final Set<String> CALLS_WITH_HISTORY = Set.of(
            "PollWorkflowTaskQueue",
            "RespondWorkflowTaskCompleted",
            "GetWorkflowExecutionHistory",
            "DescribeWorkflowExecution");
    private static final int CAUSES_KEPT = 8;

    // Twice what the server itself reads, and a stack that is large enough for that.
    private static final int DEEPEST = 20_000;
    private static final long STACK_BYTES = 256L << 20;

    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        if (CALLS_WITH_HISTORY.contains(String.valueOf(method.getBareMethodName()))
                && method.getResponseMarshaller() instanceof MethodDescriptor.PrototypeMarshaller<A> usual) {
            return next.newCall(
                    method.toBuilder(method.getRequestMarshaller(), new Forgiving<>(usual))
                            .build(),
                    options);
        }
        return next.newCall(method, options);
    }

    private record Forgiving<A>(MethodDescriptor.PrototypeMarshaller<A> usual)
            implements MethodDescriptor.Marshaller<A> {
        @Override
        public InputStream stream(A value) {
            return usual.stream(value);
        }

        @Override
        public A parse(InputStream stream) {
            Message prototype = (Message) requireNonNull(usual.getMessagePrototype());
            try {
                byte[] bytes = stream.readAllBytes();
                try {
                    return usual.getMessageClass()
                            .cast(prototype.getParserForType().parseFrom(bytes));
                } catch (IOException tooDeep) {
                    return usual.getMessageClass().cast(parseDeeply(prototype, bytes));
                }
            } catch (IOException | ExecutionException e) {
                throw Status.INTERNAL
                        .withDescription("the server's answer cannot be read")
                        .withCause(e)
                        .asRuntimeException();
            }
        }
    }

    private static Message parseDeeply(Message prototype, byte[] bytes) throws ExecutionException {
        FutureTask<Message> parsing = new FutureTask<>(() -> {
            CodedInputStream input = CodedInputStream.newInstance(bytes);
            input.setRecursionLimit(DEEPEST);
            return shortened(prototype.getParserForType().parseFrom(input), 0);
        });
        new Thread(null, parsing, "deep-failure", STACK_BYTES).start();
        return requireNonNull(Uninterruptibles.getUninterruptibly(parsing));
    }

    private static Message shortened(Message message, int causes) {
        Message.Builder copy = message instanceof Failure failure && causes >= CAUSES_KEPT
                ? failure.toBuilder().clearCause()
                : message.toBuilder();
        int below = message instanceof Failure ? causes + 1 : causes;
        copy.build().getAllFields().forEach((field, value) -> {
            if (value instanceof Message part) {
                copy.setField(field, shortened(part, below));
            } else if (value instanceof List<?> parts && !field.isMapField()) {
                copy.setField(
                        field,
                        parts.stream()
                                .map(item -> item instanceof Message part ? shortened(part, below) : item)
                                .toList());
            }
        });
        return copy.build();
    }
}
