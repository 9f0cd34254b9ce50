package dev.assay.gateway;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.executor.memory.Spool;
import dev.assay.gateway.wire.GatewayApi;
import dev.assay.workflow.blob.BlobRef;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Moves the blobs of a host's tasks: it may read what a task's grant names, and store what the task is to make. */
final class BlobRelay {
    // A host that restarts in mid-task encrypts and uploads afresh.
    private static final int TRIES = 3;

    private final StoredBlobs blobs;
    private final TaskTokens tokens;
    private final Cache<BlobRef, Set<BlobRef>> grants = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(200_000)
            .weigher((BlobRef grant, Set<BlobRef> named) -> 1 + named.size())
            .expireAfterAccess(Duration.ofMinutes(2))
            .build();
    private final Cache<String, AtomicInteger> uploaded =
            CacheBuilder.newBuilder().maximumSize(20_000).build();

    BlobRelay(StoredBlobs blobs, TaskTokens tokens) {
        this.blobs = blobs;
        this.tokens = tokens;
    }

    void fetch(GatewayApi.Fetch request, StreamObserver<byte[]> observer) {
        var reply = (ServerCallStreamObserver<byte[]>) observer;
        try {
            if (!names(permit(Caller.current()), request)) {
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
            return new Upload(permit(Caller.current()), reply);
        } catch (RuntimeException e) {
            reply.onError(Calls.forHost(e));
            return new Upload(null, reply);
        }
    }

    BlobRef collect(Caller host, BlobRef blob) {
        TaskPermit permit = permit(host);
        requireSize(permit, blob.size());
        count(permit);
        return blobs.collect(blob);
    }

    private boolean names(TaskPermit permit, GatewayApi.Fetch request) {
        BlobRef grant = permit.grant();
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

    private TaskPermit permit(Caller host) {
        TaskPermit permit = tokens.unwrap(host, host.task());
        if (System.currentTimeMillis() > permit.deadlineEpochMillis()) {
            throw Calls.denied("the task is past its deadline");
        }
        return permit;
    }

    private static void requireSize(TaskPermit permit, long bytes) {
        if (permit.uploads() == 0) {
            throw Calls.denied("the task makes no blob");
        }
        if (bytes > permit.uploadBytes()) {
            throw Calls.denied("a blob of this task may have " + permit.uploadBytes() + " bytes");
        }
    }

    private void count(TaskPermit permit) {
        if (uploaded.asMap()
                        .computeIfAbsent(permit.token(), token -> new AtomicInteger())
                        .incrementAndGet()
                > TRIES * permit.uploads()) {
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
                byte[] part = new byte[Math.min(GatewayApi.PART_BYTES, bytes.remaining())];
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
        private final Spool received = new Spool();
        private final StreamObserver<BlobRef> reply;
        /** Missing once the upload has been refused. */
        private @Nullable TaskPermit permit;

        private long size;

        Upload(@Nullable TaskPermit permit, StreamObserver<BlobRef> reply) {
            this.permit = permit;
            this.reply = reply;
        }

        @Override
        public void onNext(byte[] part) {
            if (permit == null) {
                return;
            }
            try {
                size += part.length;
                requireSize(permit, size);
                blobs.append(received, part);
            } catch (StatusRuntimeException refusal) {
                permit = null;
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
            TaskPermit allowed = permit;
            if (allowed != null) {
                Calls.answer(reply, () -> {
                    try (received) {
                        count(allowed);
                        return blobs.put(received);
                    }
                });
            }
        }
    }
}
