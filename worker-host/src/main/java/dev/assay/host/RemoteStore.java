package dev.assay.host;

import dev.assay.gateway.wire.GatewayApi;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.store.BadBlobException;
import dev.assay.store.BlobContent;
import dev.assay.store.BlobStore;
import dev.assay.store.KuboPeer;
import dev.assay.store.KuboStore;
import dev.assay.store.StoreUnavailableException;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.message.Text;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The owner's store as a host's task sees it: through the gateway, or between two Kubo nodes. */
final class RemoteStore implements BlobStore {
    // Below the gateway's limit, which goes on counting the transfers of a link that was cut until it notices.
    private static final int OPEN_TRANSFERS = 2;
    private static final int TRIES = 5;
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final AtomicLong uploadsBegun = new AtomicLong();
    private final GatewayLink link;
    private final CurrentTask task;
    private final @Nullable KuboPeer own;
    private final Semaphore transfers = new Semaphore(OPEN_TRANSFERS, true);
    private volatile List<String> owners = List.of();

    RemoteStore(GatewayLink link, CurrentTask task, @Nullable URI ipfs) {
        this.link = link;
        this.task = task;
        this.own = ipfs == null ? null : new KuboPeer(new KuboStore(ipfs));
    }

    /** Connects this host's Kubo node, if it has one, to the owner's. */
    void meet(GatewayApi.Welcome welcome) throws JoinException {
        if (own == null) {
            return;
        }
        if (welcome.peers().isEmpty()) {
            throw new JoinException(
                    "the owner has no Kubo node that takes peers. Leave --ipfs out, or ask the owner for 'assay up --swarm ADDRESS:PORT'.",
                    false);
        }
        owners = welcome.peers();
        try {
            own.connect(owners);
        } catch (StoreUnavailableException e) {
            throw new JoinException(e.getMessage() + ". Check --ipfs, or leave it out.", false);
        }
    }

    @Override
    public BlobRef put(ByteBuffer bytes) {
        uploadsBegun.incrementAndGet();
        byte[] token = task.proof().token;
        if (own == null) {
            return transfer(() -> link.upload(token, bytes));
        }
        own.connect(owners);
        BlobRef offered = own.offer(bytes);
        return transfer(() -> link.collect(token, offered));
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        if (own != null) {
            own.connect(owners);
            return own.fetch(blob);
        }
        CurrentTask.Proof proof = task.proof();
        ByteBuffer bytes = BlobContent.allocate(blob);
        return transfer(() -> {
            try {
                link.fetch(proof.token, new GatewayApi.Fetch(blob, proof.grantKey), bytes.clear());
                return BlobContent.requireHash(blob, bytes.flip());
            } catch (StatusRuntimeException e) {
                if (e.getStatus().getCode() == Status.Code.DATA_LOSS) {
                    throw new BadBlobException(blob, "is missing from the owner's store, or damaged");
                }
                throw e;
            }
        });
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

    private <T> T transfer(Supplier<T> call) {
        try {
            transfers.acquire();
            try {
                return persist(call);
            } finally {
                transfers.release();
            }
        } catch (InterruptedException e) {
            throw new CancellationException("the task was stopped");
        }
    }

    private static <T> T persist(Supplier<T> call) throws InterruptedException {
        int tried = 0;
        while (true) {
            try {
                return call.get();
            } catch (StatusRuntimeException e) {
                Status.Code code = e.getStatus().getCode();
                if (code != Status.Code.RESOURCE_EXHAUSTED && (code != Status.Code.UNAVAILABLE || ++tried == TRIES)) {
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
