package dev.assay.gateway;

import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns functions into gRPC handlers, and refusals into statuses. */
final class Calls {
    private static final Logger LOG = LoggerFactory.getLogger(Calls.class);

    private Calls() {}

    static <Q, A> ServerCallHandler<Q, A> unary(BiFunction<Caller, Q, A> function) {
        return ServerCalls.asyncUnaryCall(
                (request, reply) -> answer(reply, () -> function.apply(Caller.current(), request)));
    }

    static <A> void answer(StreamObserver<A> reply, Supplier<A> work) {
        A answer;
        try {
            answer = work.get();
        } catch (RuntimeException e) {
            reply.onError(forHost(e));
            return;
        }
        reply.onNext(answer);
        reply.onCompleted();
    }

    static <Q> ServerCall.Listener<Q> refuse(ServerCall<Q, ?> call, StatusRuntimeException why) {
        call.close(why.getStatus(), Objects.requireNonNullElseGet(why.getTrailers(), Metadata::new));
        return new ServerCall.Listener<>() {};
    }

    /** A failure of the owner's side can name its paths and addresses, so a host is told only that there was one. */
    static StatusRuntimeException forHost(RuntimeException failure) {
        if (failure instanceof StatusRuntimeException refusal) {
            return refusal;
        }
        LOG.warn("A host's call failed", failure);
        return Status.UNAVAILABLE
                .withDescription("the coordinator cannot serve this now")
                .asRuntimeException();
    }

    static StatusRuntimeException denied(String why) {
        return Status.PERMISSION_DENIED.withDescription(why).asRuntimeException();
    }

    static StatusRuntimeException invalid(String why) {
        return Status.INVALID_ARGUMENT.withDescription(why).asRuntimeException();
    }

    static StatusRuntimeException exhausted(String why) {
        return Status.RESOURCE_EXHAUSTED.withDescription(why).asRuntimeException();
    }
}
