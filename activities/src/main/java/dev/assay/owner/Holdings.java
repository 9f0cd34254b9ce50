package dev.assay.owner;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Tensors;
import dev.assay.store.BadBlobException;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.FailureType;
import dev.assay.workflow.owner.OwnerActivities;
import dev.assay.workflow.work.TaskId;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.List;

/** The owner's view of the store, with what a round reads again and again kept in memory. */
final class Holdings {
    private final Vault vault;
    private final Cache<Sealed, Manifest> manifests =
            CacheBuilder.newBuilder().maximumSize(32).build();
    private final Cache<Key, Tensors> tensors = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(Runtime.getRuntime().maxMemory() / 8)
            .weigher((Key key, Tensors value) -> (int) key.sealed.blob().size())
            .expireAfterAccess(Duration.ofMinutes(10))
            .build();

    private record Key(Sealed sealed, String purpose) {}

    Holdings(Vault vault) {
        this.vault = vault;
    }

    static ApplicationFailure dataLost(BadBlobException cause) {
        return FailureType.JOB_FAULT.failure("the store has lost some of the packed data (" + cause.getMessage()
                + "). Run the job again with --repack.");
    }

    Manifest manifest(Sealed dataset) {
        Manifest manifest = manifests.getIfPresent(dataset);
        if (manifest == null) {
            try {
                manifest = Manifest.open(vault, dataset);
            } catch (BadBlobException e) {
                throw dataLost(e);
            }
            manifests.put(dataset, manifest);
        }
        return manifest;
    }

    Weights store(Tensors weights) {
        byte[] bytes = Safetensors.encode(weights);
        Sealed sealed = vault.seal(bytes, Purpose.WEIGHTS);
        tensors.put(new Key(sealed, Purpose.WEIGHTS), weights);
        return new Weights(sealed, Sha256.of(bytes));
    }

    Tensors weights(Weights weights) {
        try {
            return load(new Key(weights.sealed(), Purpose.WEIGHTS));
        } catch (BadBlobException e) {
            throw FailureType.WEIGHTS_LOST.failure(String.valueOf(e.getMessage()));
        }
    }

    /** The weights as the store has them now, whatever is in memory. */
    Tensors reread(Weights weights) {
        tensors.invalidate(new Key(weights.sealed(), Purpose.WEIGHTS));
        return weights(weights);
    }

    /** A host's upload. It may be missing, undecryptable or malformed, and each throws in its own way. */
    Tensors upload(TaskId task, Sealed upload) {
        return load(new Key(upload, task.uploadPurpose()));
    }

    /** Frees what a finished round has no more use for. */
    void forget(Weights start, List<OwnerActivities.Contribution> updates) {
        tensors.invalidate(new Key(start.sealed(), Purpose.WEIGHTS));
        updates.forEach(update ->
                tensors.invalidate(new Key(update.upload(), update.task().uploadPurpose())));
    }

    private Tensors load(Key key) {
        Tensors loaded = tensors.getIfPresent(key);
        if (loaded == null) {
            loaded = Safetensors.decode(vault.open(key.sealed, key.purpose));
            tensors.put(key, loaded);
        }
        return loaded;
    }
}
