package dev.assay.cli.coordinator;

import dev.assay.crypto.CryptoException;
import dev.assay.owner.Outages;
import dev.assay.store.BadBlobException;
import dev.assay.store.BlobStore;
import dev.assay.store.KeyedBlob;
import dev.assay.store.KuboPeer;
import dev.assay.store.KuboStore;
import dev.assay.store.StoreUnavailableException;
import dev.assay.store.Vault;
import dev.assay.temporal.gateway.Blobs;
import dev.assay.training.Grant;
import dev.assay.workflow.blob.BlobRef;
import io.grpc.Status;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The owner's store, for the gateway. */
final class StoredBlobs implements Blobs {
    private static final Logger LOG = LoggerFactory.getLogger(StoredBlobs.class);

    private final BlobStore store;
    private final Vault vault;
    private final Outages outages;
    private final Optional<KuboPeer> peer;

    StoredBlobs(BlobStore store, Vault vault, Outages outages) {
        this.store = store;
        this.vault = vault;
        this.outages = outages;
        this.peer = store instanceof KuboStore kubo ? Optional.of(new KuboPeer(kubo)) : Optional.empty();
    }

    @Override
    public byte[] get(BlobRef blob) {
        return ask(() -> store.get(blob));
    }

    @Override
    public BlobRef put(byte[] bytes) {
        return ask(() -> store.put(bytes));
    }

    @Override
    public Set<BlobRef> namedBy(BlobRef grant, String key) {
        try {
            return ask(() -> Grant.open(vault, new KeyedBlob(grant, key)).blobs());
        } catch (CryptoException | IllegalArgumentException e) {
            throw Status.PERMISSION_DENIED
                    .withDescription("that is not the key of the task's grant")
                    .asRuntimeException();
        }
    }

    @Override
    public List<String> peers() {
        return ask(() -> peer.map(KuboPeer::addresses).orElse(List.of()));
    }

    @Override
    public byte[] getFromPeers(BlobRef blob) {
        try {
            return peer.orElseThrow(() -> new BadBlobException(blob, "has no peer"))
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
        } catch (StoreUnavailableException e) {
            outages.note();
            LOG.warn("A host's blob was not moved: {}", e.getMessage());
            throw Status.UNAVAILABLE
                    .withDescription("the owner's store is down")
                    .asRuntimeException();
        }
    }
}
