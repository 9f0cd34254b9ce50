package dev.assay.activities.host;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.WeightChange;
import dev.assay.dataset.ChunkCache;
import dev.assay.executor.FileExecutor;
import dev.assay.executor.Tensors;
import dev.assay.site.ResidentData;
import dev.assay.store.BadBlobException;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a host holds of a job in the clear: decrypted chunks in memory, checkpoints, and a loaded model. */
public final class Workspace {
    private final ChunkCache chunks;
    private final KeptCheckpoints checkpoints;
    private final Engines engines;
    private final ResidentData resident;
    private final boolean keep;
    private final Cache<BlobRef, Tensors> states =
            CacheBuilder.newBuilder().maximumSize(4).build();

    private final Cache<KeyedBlob, Tensors> weights =
            CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(2).build();

    /**
     * Holds nothing yet.
     *
     * @param chunks reads through the host's disk cache
     * @param keep whether a job's data stays after the job, until another job needs the room
     */
    public Workspace(
            ChunkCache chunks, KeptCheckpoints checkpoints, Engines engines, ResidentData resident, boolean keep) {
        this.resident = resident;
        this.engines = engines;
        this.chunks = chunks;
        this.checkpoints = checkpoints;
        this.keep = keep;
    }

    ChunkCache chunks() {
        return chunks;
    }

    KeptCheckpoints checkpoints() {
        return checkpoints;
    }

    ResidentData resident() {
        return resident;
    }

    /** Weights are fetched once for all the tasks that start from them. Two rounds can be open at a time. */
    Tensors weights(KeyedBlob keyed, @Nullable KeyedBlob change, Vault vault) {
        Tensors known = weights.getIfPresent(keyed);
        if (known == null) {
            known = changed(change, vault).orElseGet(() -> Safetensors.decode(vault.read(keyed)));
            weights.put(keyed, known);
        }
        return known;
    }

    private Optional<Tensors> changed(@Nullable KeyedBlob change, Vault vault) {
        try {
            return change == null || weights.size() == 0
                    ? Optional.empty()
                    : WeightChange.apply(vault.read(change), weights.asMap().values());
        } catch (BadBlobException freed) {
            return Optional.empty();
        }
    }

    /** The optimizer's state that a shard has kept. Its last trainer need not fetch what it uploaded. */
    Tensors state(KeyedBlob keyed, Vault vault) {
        Tensors own = states.asMap().remove(keyed.blob());
        return own != null ? own : Safetensors.decode(vault.read(keyed));
    }

    void uploaded(Sealed blob, Tensors state) {
        states.put(blob.blob(), state);
    }

    void forget(JobKey job) {
        weights.invalidateAll();
        states.invalidateAll();
        engines.release();
        resident.release();
        if (!keep) {
            clearRows();
            checkpoints.forget(job);
        }
    }

    /** For what is left of a job whose end this host did not hear of. */
    public void clear() {
        weights.invalidateAll();
        states.invalidateAll();
        resident.release();
        if (!keep) {
            clearRows();
            checkpoints.clear();
        }
    }

    /** A model's files outlast its job, unless they are rows. */
    private void clearRows() {
        chunks.clear();
        try {
            engines.folders().cache().removeThoseWith(FileExecutor.SAMPLES_FILE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
