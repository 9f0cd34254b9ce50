package dev.assay.gateway;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.gateway.wire.Protocol;
import dev.assay.workflow.blob.BlobRef;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Moves the blobs of a host's tasks: it may read what a task's grant names, and store what the task is to make. */
final class BlobRelay {
    // A host that restarts in mid-task encrypts and uploads afresh.
    private static final int TRIES = 3;

    private final Blobs blobs;
    private final TaskTokens tokens;
    private final Clock clock;
    private final Cache<BlobRef, Set<BlobRef>> grants = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(200_000)
            .weigher((BlobRef grant, Set<BlobRef> named) -> 1 + named.size())
            .expireAfterAccess(Duration.ofMinutes(2))
            .build();
    private final Cache<String, AtomicInteger> uploaded =
            CacheBuilder.newBuilder().maximumSize(20_000).build();

    BlobRelay(Blobs blobs, TaskTokens tokens, Clock clock) {
        this.blobs = blobs;
        this.tokens = tokens;
        this.clock = clock;
    }

    void fetch(Protocol.Fetch request, StreamObserver<byte[]> observer) {
        var reply = (ServerCallStreamObserver<byte[]>) observer;
        try {
            if (!names(ticket(Caller.current()), request)) {
                throw Calls.denied("the task does not name this blob");
            }
            Download download = new Download(blobs.get(request.blob()), reply);
            reply.setOnCancelHandler(() -> {});
            reply.setOnReadyHandler(download);
            download.run();
        } catch (RuntimeException e) {
            reply.onError(Calls.forHost(e));
        }
    }

    StreamObserver<byte[]> upload(StreamObserver<BlobRef> reply) {
        try {
            return new Upload(ticket(Caller.current()), reply);
        } catch (RuntimeException e) {
            reply.onError(Calls.forHost(e));
            return new Upload(null, reply);
        }
    }

    BlobRef collect(Caller host, BlobRef blob) {
        Ticket ticket = ticket(host);
        requireSize(ticket, blob.size());
        count(ticket);
        return blobs.collect(blob);
    }

    private boolean names(Ticket ticket, Protocol.Fetch request) {
        BlobRef grant = ticket.grant();
        if (grant == null || grant.equals(request.blob())) {
            return grant != null;
        }
        Set<BlobRef> named = grants.getIfPresent(grant);
        if (named == null) {
            named = blobs.namedBy(grant, Objects.toString(request.grantKey(), ""));
            grants.put(grant, named);
        }
        return named.contains(request.blob());
    }

    private Ticket ticket(Caller host) {
        Ticket ticket = tokens.unwrap(host, host.task());
        if (clock.millis() > ticket.deadlineEpochMillis()) {
            throw Calls.denied("the task is past its deadline");
        }
        return ticket;
    }

    private static void requireSize(Ticket ticket, long bytes) {
        if (ticket.uploads() == 0) {
            throw Calls.denied("the task makes no blob");
        }
        if (bytes > ticket.uploadBytes()) {
            throw Calls.denied("a blob of this task may have " + ticket.uploadBytes() + " bytes");
        }
    }

    private void count(Ticket ticket) {
        if (uploaded.asMap()
                        .computeIfAbsent(ticket.token(), token -> new AtomicInteger())
                        .incrementAndGet()
                > TRIES * ticket.uploads()) {
            throw Calls.denied("the task has stored all the blobs that it may");
        }
    }

    /** Sends as much as the host takes, each time that it takes more. */
    private static final class Download implements Runnable {
        private final ByteBuffer bytes;
        private final ServerCallStreamObserver<byte[]> reply;
        private boolean done;

        Download(ByteBuffer bytes, ServerCallStreamObserver<byte[]> reply) {
            this.bytes = bytes;
            this.reply = reply;
        }

        @Override
        public void run() {
            while (bytes.hasRemaining() && reply.isReady()) {
                byte[] part = new byte[Math.min(Protocol.PART_BYTES, bytes.remaining())];
                bytes.get(part);
                reply.onNext(part);
            }
            if (!bytes.hasRemaining() && !done) {
                done = true;
                reply.onCompleted();
            }
        }
    }

    private final class Upload implements StreamObserver<byte[]> {
        private final Blobs.Incoming received = blobs.receive();
        private final StreamObserver<BlobRef> reply;
        /** Missing once the upload has been refused. */
        private @Nullable Ticket ticket;

        private long size;

        Upload(@Nullable Ticket ticket, StreamObserver<BlobRef> reply) {
            this.ticket = ticket;
            this.reply = reply;
        }

        @Override
        public void onNext(byte[] part) {
            if (ticket == null) {
                return;
            }
            try {
                size += part.length;
                requireSize(ticket, size);
                received.append(part);
            } catch (StatusRuntimeException refusal) {
                ticket = null;
                received.close();
                reply.onError(refusal);
            }
        }

        @Override
        public void onError(Throwable cut) {
            received.close();
        }

        @Override
        public void onCompleted() {
            Ticket allowed = ticket;
            if (allowed != null) {
                Calls.answer(reply, () -> {
                    try (received) {
                        count(allowed);
                        return received.store();
                    }
                });
            }
        }
    }
}
