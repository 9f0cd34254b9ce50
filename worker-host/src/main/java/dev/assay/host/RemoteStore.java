package dev.assay.host;

import dev.assay.gateway.wire.GatewayApi;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.store.BadBlobException;
import dev.assay.store.BlobContent;
import dev.assay.store.BlobStore;
import dev.assay.store.DirectAccess;
import dev.assay.store.KuboPeer;
import dev.assay.store.KuboStore;
import dev.assay.store.StoreUnavailableException;
import dev.assay.tensor.Buffers;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.message.Text;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The owner's store as a host's task sees it: directly, through the gateway, or between two Kubo nodes. */
final class RemoteStore implements BlobStore {
    // Below the gateway's limit, which goes on counting the transfers of a link that was cut until it notices.
    private static final int OPEN_TRANSFERS = 2;
    private static final int TRIES = 5;
    private static final Set<Status.Code> PASSING = Set.of(Status.Code.UNAVAILABLE, Status.Code.ABORTED);
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final AtomicLong uploadsBegun = new AtomicLong();
    private final GatewayLink link;
    private final CurrentTask task;
    private final @Nullable KuboPeer own;
    private final Semaphore transfers = new Semaphore(OPEN_TRANSFERS, true);
    private final DirectTransfers direct = new DirectTransfers();
    private volatile GatewayApi.Welcome welcome = new GatewayApi.Welcome(List.of());

    RemoteStore(GatewayLink link, CurrentTask task, @Nullable URI ipfs) {
        this.link = link;
        this.task = task;
        this.own = ipfs == null ? null : new KuboPeer(new KuboStore(ipfs));
    }

    /** Connects this host's Kubo node, if it has one, to the owner's. */
    void meet(GatewayApi.Welcome greeting) throws JoinException {
        welcome = greeting;
        if (own == null) {
            return;
        }
        if (welcome.peers().isEmpty()) {
            throw new JoinException(
                    "the owner has no Kubo node that takes peers. Leave --ipfs out, or ask the owner for 'assay up --swarm ADDRESS:PORT'.",
                    false);
        }

        try {
            own.connect(welcome.peers());
        } catch (StoreUnavailableException e) {
            throw new JoinException(e.getMessage() + ". Check --ipfs, or leave it out.", false);
        }
    }

    @Override
    public BlobRef put(ByteBuffer bytes) {
        uploadsBegun.incrementAndGet();
        byte[] token = task.proof().token;
        if (own == null) {
            return transfer(() -> upload(token, bytes));
        }
        own.connect(welcome.peers());
        BlobRef offered = own.offer(bytes);
        return transfer(() -> persist(() -> link.collect(token, offered), () -> 0));
    }

    private BlobRef upload(byte[] token, ByteBuffer bytes) throws InterruptedException {
        if (!welcome.resumes()) {
            return persist(() -> link.upload(token, bytes), () -> 0);
        }
        var content = new GatewayApi.Content(bytes.remaining(), Buffers.sha256(List.of(bytes)));
        if (goesDirectly()) {
            try {
                DirectAccess.Pass pass = link.ask(token, GatewayApi.RESERVE, content);
                if (direct.upload(pass, bytes)) {
                    return pass.blob();
                }
            } catch (StatusRuntimeException e) {
                // The upload through the gateway is tried again, and says what is wrong.
            }
        }
        AtomicLong offset = new AtomicLong(-1);
        return persist(
                () -> {
                    offset.set(
                            offset.get() < 0
                                    ? 0
                                    : link.ask(token, GatewayApi.RECEIVED, content)
                                            .bytes());
                    return link.upload(token, bytes, content.sha256(), offset.get());
                },
                offset::get);
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        if (own != null) {
            own.connect(welcome.peers());
            return own.fetch(blob);
        }
        CurrentTask.Proof proof = task.proof();
        ByteBuffer bytes = BlobContent.allocate(blob);
        return transfer(() -> {
            if (goesDirectly()) {
                fetchDirectly(proof, blob, bytes);
            }
            // Whether a blob is missing, only the gateway's word settles.
            if (bytes.hasRemaining()) {
                var unused = persist(() -> fetch(proof, blob, bytes), bytes::position);
            }
            return BlobContent.requireHash(blob, bytes.flip());
        });
    }

    private void fetchDirectly(CurrentTask.Proof proof, BlobRef blob, ByteBuffer bytes) throws InterruptedException {
        try {
            direct.fetch(
                    () -> link.ask(proof.token, GatewayApi.LOCATE, new GatewayApi.Fetch(blob, proof.grantKey)), bytes);
        } catch (StatusRuntimeException e) {
            // The gateway is asked for the blob itself next, which is tried again and says what is wrong.
        }
    }

    private boolean fetch(CurrentTask.Proof proof, BlobRef blob, ByteBuffer bytes) {
        if (!welcome.resumes()) {
            bytes.clear();
        }
        try {
            link.fetch(proof.token, new GatewayApi.Fetch(blob, proof.grantKey, (long) bytes.position()), bytes);
            return true;
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() == Status.Code.DATA_LOSS) {
                throw new BadBlobException(blob, "is missing from the owner's store, or damaged");
            }
            throw e;
        }
    }

    private boolean goesDirectly() {
        return welcome.direct() && direct.isWorthTrying();
    }

    @Override
    public byte[] head(BlobRef blob, int most) {
        throw new UnsupportedOperationException("a host reads whole blobs");
    }

    @Override
    public boolean has(BlobRef blob) {
        try {
            return read(blob).remaining() == blob.size();
        } catch (BadBlobException e) {
            return false;
        }
    }

    @Override
    public void free(Collection<BlobRef> blobs) {
        throw new UnsupportedOperationException("only the owner frees blobs");
    }

    private interface Transfer<T> {
        T run() throws InterruptedException;
    }

    private <T> T transfer(Transfer<T> call) {
        try {
            transfers.acquire();
            try {
                return call.run();
            } finally {
                transfers.release();
            }
        } catch (InterruptedException e) {
            throw new CancellationException("the task was stopped");
        }
    }

    /** Only the tries count that brought the transfer no further. */
    private static <T> T persist(Supplier<T> call, LongSupplier progress) throws InterruptedException {
        int tried = 0;
        long furthest = 0;
        while (true) {
            try {
                return call.get();
            } catch (StatusRuntimeException e) {
                Status.Code code = e.getStatus().getCode();
                tried = progress.getAsLong() > furthest ? 0 : tried;
                furthest = Math.max(furthest, progress.getAsLong());
                if (code != Status.Code.RESOURCE_EXHAUSTED && (!PASSING.contains(code) || ++tried == TRIES)) {
                    throw new StoreUnavailableException(
                            "the gateway moved no blob: " + Text.harmless(e.getMessage()), e);
                }
                Thread.sleep(PAUSE.toMillis());
            }
        }
    }

    long uploadsBegun() {
        return uploadsBegun.get();
    }
}
