package dev.assay.gateway;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.assay.activities.owner.LinkMeter;
import dev.assay.activities.owner.Outages;
import dev.assay.compute.model.Grant;
import dev.assay.crypto.CryptoException;
import dev.assay.executor.memory.Spool;
import dev.assay.store.BadBlobException;
import dev.assay.store.BlobStore;
import dev.assay.store.DirectAccess;
import dev.assay.store.KeyedBlob;
import dev.assay.store.KuboPeer;
import dev.assay.store.StoreUnavailableException;
import dev.assay.store.UntrustedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.message.JobKey;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The owner's store, with its failures as statuses for a host: {@code DATA_LOSS} for a blob that is missing or damaged,
 * and {@code UNAVAILABLE} for a store that is down.
 */
final class StoredBlobs {
    private static final Logger LOG = LoggerFactory.getLogger(StoredBlobs.class);

    private static final long RECENT_BYTES = 32 << 20;

    /** Every host of a round asks for the same weights at once, and a verifier for the checkpoint that just came. */
    private final Cache<BlobRef, ByteBuffer> recent = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(RECENT_BYTES)
            .weigher((BlobRef blob, ByteBuffer bytes) -> bytes.capacity())
            .expireAfterWrite(Duration.ofSeconds(5))
            .build();

    private final BlobStore store;

    private final Vault vault;
    private final Outages outages;

    private final LinkMeter meter;

    StoredBlobs(BlobStore store, Vault vault, Outages outages, LinkMeter meter) {
        this.meter = meter;
        this.store = store;
        this.vault = vault;
        this.outages = outages;
    }

    /** The bytes may be shared with other readers, but the position is the caller's own. */
    ByteBuffer get(BlobRef blob) {
        try {
            // A grant can name a checkpoint that a host has built so that the store never finishes reading it.
            return recent.get(
                            blob,
                            () -> ask(() -> UntrustedBlob.read(store, () -> store.read(blob), () -> {
                                throw new BadBlobException(blob, "cannot be read");
                            })))
                    .duplicate();
        } catch (ExecutionException | UncheckedExecutionException e) {
            throw Status.fromThrowable(e).asRuntimeException();
        }
    }

    boolean isDirect() {
        return store.direct().isPresent();
    }

    DirectAccess direct() {
        return store.direct()
                .orElseThrow(() -> Status.UNIMPLEMENTED
                        .withDescription("the owner's store takes no passes")
                        .asRuntimeException());
    }

    /** From a store elsewhere, such bytes cross the owner's link twice. */
    void countRelayed(TaskPermit permit, long bytes) {
        JobKey job = permit.job();
        if (job != null) {
            meter.add(job, 2 * bytes);
        }
    }

    void append(Spool upload, byte[] part) {
        try {
            upload.append(part);
        } catch (UncheckedIOException e) {
            throw outage(e);
        } catch (IllegalArgumentException e) {
            throw Calls.denied(String.valueOf(e.getMessage()));
        }
    }

    BlobRef put(Spool upload) {
        return put(ask(upload::contents));
    }

    private BlobRef put(ByteBuffer bytes) {
        BlobRef blob = ask(() -> store.put(bytes));
        recent.put(blob, bytes);

        return blob;
    }

    /** The blobs that a grant names. */
    Set<BlobRef> namedBy(BlobRef grant, String key) {
        try {
            return ask(() ->
                    Grant.open(vault, new KeyedBlob(grant, key, Purpose.GRANT)).blobs(vault));
        } catch (CryptoException | IllegalArgumentException e) {
            throw Calls.denied("that is not the key of the task's grant");
        }
    }

    /** Where a host's Kubo node can reach the owner's; empty if it cannot. */
    List<String> peers() {
        return ask(() -> store.peer().map(KuboPeer::addresses).orElse(List.of()));
    }

    /** Reads exactly this blob from whichever peer has it, and stores it. */
    BlobRef collect(BlobRef blob) {
        return put(fromPeers(blob));
    }

    private ByteBuffer fromPeers(BlobRef blob) {
        try {
            return store.peer()
                    .orElseThrow(() -> new BadBlobException(blob, "has no peer"))
                    .fetch(blob);
        } catch (BadBlobException | StoreUnavailableException e) {
            // No outage is noted: a host can make this time out by naming a blob that nobody has.
            throw Status.DATA_LOSS
                    .withDescription("the owner's node could not fetch it from this host's")
                    .asRuntimeException();
        }
    }

    private <T> T ask(Supplier<T> call) {
        try {
            return call.get();
        } catch (BadBlobException e) {
            throw Status.DATA_LOSS
                    .withDescription("the blob is missing or damaged")
                    .asRuntimeException();
        } catch (StoreUnavailableException | UncheckedIOException e) {
            throw outage(e);
        }
    }

    private StatusRuntimeException outage(RuntimeException cause) {
        outages.note();
        LOG.warn("A host's blob was not moved: {}", cause.getMessage());
        return Status.UNAVAILABLE.withDescription("the owner's store is down").asRuntimeException();
    }
}
