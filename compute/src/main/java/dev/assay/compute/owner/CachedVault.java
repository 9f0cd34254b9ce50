package dev.assay.compute.owner;

import static dev.assay.compute.JobFailedException.Kind.INVALID_JOB;
import static dev.assay.compute.JobFailedException.Kind.WEIGHTS_LOST;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.compute.JobFailedException;
import dev.assay.compute.model.KeptStates;
import dev.assay.compute.model.Upload;
import dev.assay.crypto.CryptoException;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.store.BadBlobException;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.owner.Claim;
import dev.assay.workflow.owner.Contribution;
import dev.assay.workflow.work.Coding;
import dev.assay.workflow.work.TaskId;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The owner's view of the store, with what a round reads again and again kept in memory. */
public final class CachedVault {
    // A large tensor is a mapping of a file, and to keep it spares the link to the store.
    private static final int ON_DISK_FOR_EACH_ON_HEAP = 16;

    private final Vault vault;
    private final Cache<Sealed, Manifest> manifests =
            CacheBuilder.newBuilder().maximumSize(32).build();
    private final Cache<Sealed, List<Claim>> claims =
            CacheBuilder.newBuilder().maximumSize(4).build();
    private final Cache<Key, Tensors> tensors = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(Runtime.getRuntime().maxMemory() / 8)
            .weigher((Key key, Tensors value) -> value.byName().values().stream()
                    .mapToInt(CachedVault::weight)
                    .sum())
            .expireAfterAccess(Duration.ofMinutes(10))
            .build();

    private final Cache<Sealed, List<Key>> madeFrom =
            CacheBuilder.newBuilder().maximumSize(32).build();

    private record Key(Sealed sealed, String purpose) {}

    public CachedVault(Vault vault) {
        this.vault = vault;
    }

    public Manifest manifest(Sealed dataset) {
        Manifest manifest = manifests.getIfPresent(dataset);
        if (manifest == null) {
            try {
                manifest = Manifest.open(vault, dataset);
            } catch (BadBlobException e) {
                throw JobFailedException.dataLost(e);
            }
            manifests.put(dataset, manifest);
        }
        return manifest;
    }

    public List<Claim> claims(Sealed stored) {
        try {
            return claims.asMap().computeIfAbsent(stored, missing -> List.of(vault.loadRecord(missing, Claim[].class)));
        } catch (BadBlobException | CryptoException e) {
            throw INVALID_JOB.because(
                    "verifies: the store does not have what the job's trainers signed. Run 'assay verify' again.");
        }
    }

    /** Stores weights, and the outer optimizer's state if there is any. */
    Weights store(Checkpoint model) {
        Tensors state = model.optimizer();
        return new Weights(
                store(model.weights(), Purpose.WEIGHTS),
                Safetensors.sha256(model.weights()),
                state.byName().isEmpty() ? null : store(state, Purpose.OUTER_STATE));
    }

    Checkpoint withState(Weights weights) {
        Sealed outer = weights.outer();
        return new Checkpoint(weights(weights), outer == null ? Tensors.EMPTY : own(outer, Purpose.OUTER_STATE));
    }

    /** What a shard starts from in the round that has these weights. */
    Checkpoint start(Weights weights, int shard) {
        try {
            return KeptStates.resume(
                    weights(weights),
                    KeptStates.open(vault, weights.kept()).byShard().get(shard),
                    vault);
        } catch (BadBlobException e) {
            throw WEIGHTS_LOST.because(e.getMessage());
        }
    }

    Tensors weights(Weights weights) {
        return own(weights.sealed(), Purpose.WEIGHTS);
    }

    boolean has(Weights weights) {
        return vault.has(weights.sealed().blob());
    }

    /** The weights as the store has them now, whatever is in memory. */
    Tensors reread(Weights weights) {
        tensors.invalidate(new Key(weights.sealed(), Purpose.WEIGHTS));
        if (!has(weights)) {
            throw WEIGHTS_LOST.because("the store no longer has the model");
        }
        return weights(weights);
    }

    /** A host's upload. It may be missing, undecryptable or malformed, and each throws in its own way. */
    Tensors upload(TaskId task, Sealed upload, Tensors start, @Nullable Coding coding) {
        return load(new Key(upload, task.uploadPurpose()), bytes -> Upload.read(bytes, start, coding));
    }

    /** Frees what the round before has no more use for. This round's own may still be needed for its verification. */
    void supersede(Weights start, List<Contribution> updates, Weights merged) {
        tensors.invalidateAll(Objects.requireNonNullElse(madeFrom.asMap().remove(start.sealed()), List.of()));
        if (start.outer() != null) {
            tensors.invalidate(new Key(start.outer(), Purpose.OUTER_STATE));
        }
        madeFrom.put(
                merged.sealed(),
                Stream.concat(
                                Stream.of(new Key(start.sealed(), Purpose.WEIGHTS)),
                                updates.stream()
                                        .map(update -> new Key(
                                                update.upload(), update.task().uploadPurpose())))
                        .toList());
    }

    private static int weight(Tensor tensor) {
        return tensor.data().remaining() / (tensor.data().isDirect() ? ON_DISK_FOR_EACH_ON_HEAP : 1);
    }

    private Sealed store(Tensors content, String purpose) {
        Sealed sealed = vault.seal(Safetensors.parts(content), purpose);
        tensors.put(new Key(sealed, purpose), content);
        return sealed;
    }

    private Tensors own(Sealed sealed, String purpose) {
        try {
            return load(new Key(sealed, purpose), Safetensors::decode);
        } catch (BadBlobException e) {
            throw WEIGHTS_LOST.because(e.getMessage());
        }
    }

    private Tensors load(Key key, Function<ByteBuffer, Tensors> reader) {
        Tensors loaded = tensors.getIfPresent(key);
        if (loaded == null) {
            loaded = reader.apply(vault.read(key.sealed, key.purpose));
            tensors.put(key, loaded);
        }
        return loaded;
    }
}
