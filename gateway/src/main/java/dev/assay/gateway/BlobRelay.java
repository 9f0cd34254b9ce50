package dev.assay.gateway;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.gateway.wire.GatewayApi;
import dev.assay.store.DirectAccess;
import dev.assay.workflow.blob.BlobRef;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Moves the blobs of a host's tasks: it may read what a task's grant names, and store what the task is to make. */
final class BlobRelay {
    // A host that restarts in mid-task encrypts and uploads afresh, and one that the store refuses comes here.
    private static final int TRIES = 4;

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

    private final OpenDownloads downloads = new OpenDownloads();
    private final OpenUploads uploads;

    BlobRelay(StoredBlobs blobs, TaskTokens tokens, OpenUploads uploads) {
        this.uploads = uploads;
        this.blobs = blobs;
        this.tokens = tokens;
    }

    void fetch(GatewayApi.Fetch request, StreamObserver<byte[]> observer) {
        var reply = (ServerCallStreamObserver<byte[]>) observer;
        try {
            TaskPermit permit = requireNamed(Caller.current(), request);
            BlobRef blob = request.blob();
            ByteBuffer bytes = downloads.open(blob, () -> blobs.get(blob));
            bytes.position(Math.toIntExact(Objects.requireNonNullElse(request.offset(), 0L)));
            blobs.countRelayed(permit, bytes.remaining());
            reply.setOnCancelHandler(() -> downloads.close(blob));
            reply.setOnCloseHandler(() -> downloads.close(blob));
            Download download = new Download(bytes, reply);
            reply.setOnReadyHandler(download);
            download.run();
        } catch (RuntimeException e) {
            reply.onError(Calls.forHost(e));
        }
    }

    StreamObserver<byte[]> upload(StreamObserver<BlobRef> reply) {
        Upload upload = new Upload(reply);
        upload.refusingOnFailure(() -> upload.begin(Caller.current()));
        return upload;
    }

    GatewayApi.Received received(Caller host, GatewayApi.Content content) {
        return new GatewayApi.Received(
                uploads.received(permit(host).token() + content.sha256().hex()));
    }

    DirectAccess.Pass locate(Caller host, GatewayApi.Fetch request) {
        var unusedUnlessDenied = requireNamed(host, request);
        return blobs.direct().toRead(request.blob());
    }

    DirectAccess.Pass reserve(Caller host, GatewayApi.Content content) {
        TaskPermit permit = permit(host);
        requireSize(permit, content.size());
        DirectAccess store = blobs.direct();
        count(permit);
        return store.toWrite(content.size(), content.sha256());
    }

    BlobRef collect(Caller host, BlobRef blob) {
        TaskPermit permit = permit(host);
        requireSize(permit, blob.size());
        count(permit);
        return blobs.collect(blob);
    }

    private TaskPermit requireNamed(Caller host, GatewayApi.Fetch request) {
        TaskPermit permit = permit(host);
        if (!names(permit, request)) {
            throw Calls.denied("the task does not name this blob");
        }
        return permit;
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
        private final StreamObserver<BlobRef> reply;
        /** Missing once the upload has been refused. */
        private @Nullable Begun begun;

        /** If the store then fails, the host need not send it again. */
        private boolean isWhole;

        private record Begun(TaskPermit permit, String name, boolean resumable, OpenUploads.Partial partial) {}

        Upload(StreamObserver<BlobRef> reply) {
            this.reply = reply;
        }

        void begin(Caller host) {
            TaskPermit permit = permit(host);
            requireSize(permit, 0);
            String header = host.upload();
            if (header != null && !header.matches("[0-9a-f]{64} [0-9]{1,10}")) {
                throw Calls.invalid("the upload's header is malformed");
            }
            String name = permit.token() + (header == null ? UUID.randomUUID() : header.substring(0, 64));
            long offset = header == null ? 0 : Long.parseLong(header.substring(65));
            begun = new Begun(
                    permit, name, header != null, uploads.resume(host.name(), name, this, offset, () -> count(permit)));
        }

        @Override
        public void onNext(byte[] part) {
            Begun upload = begun;
            if (upload != null) {
                refusingOnFailure(() -> {
                    requireSize(upload.permit, uploads.received(upload.name) + part.length);
                    upload.partial.use(this, bytes -> {
                        blobs.append(bytes, part);
                        return true;
                    });
                });
            }
        }

        @Override
        public void onError(Throwable cut) {
            if (begun != null && !begun.resumable) {
                uploads.end(begun.name);
            }
        }

        @Override
        public void onCompleted() {
            isWhole = true;
            Begun upload = begun;
            if (upload != null) {
                refusingOnFailure(() -> {
                    BlobRef blob = upload.partial.use(this, blobs::put);
                    uploads.end(upload.name);
                    blobs.countRelayed(upload.permit, blob.size());
                    reply.onNext(blob);
                    reply.onCompleted();
                });
            }
        }

        void refusingOnFailure(Runnable step) {
            try {
                step.run();
            } catch (RuntimeException e) {
                StatusRuntimeException refusal = Calls.forHost(e);
                Status.Code code = refusal.getStatus().getCode();
                if (begun != null && code != Status.Code.ABORTED && !(isWhole && begun.resumable)) {
                    uploads.end(begun.name);
                }
                begun = null;
                reply.onError(refusal);
            }
        }
    }
}
