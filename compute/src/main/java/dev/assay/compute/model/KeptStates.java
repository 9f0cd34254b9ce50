package dev.assay.compute.model;

import static dev.assay.compute.JobFailedException.Kind.WEIGHTS_LOST;

import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.store.BadBlobException;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.owner.Contribution;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each shard's optimizer state as its latest round left it. It holds keys, so it is sealed to the owner. */
public record KeptStates(Map<Integer, KeyedBlob> byShard) {
    private static final String ANCHOR = ".anchor";

    public static KeptStates open(Vault owner, @Nullable Sealed table) {
        try {
            return table == null ? new KeptStates(Map.of()) : owner.loadRecord(table, KeptStates.class);
        } catch (BadBlobException e) {
            throw WEIGHTS_LOST.because(e.getMessage());
        }
    }

    /** Whether the store has the weights, and all state that goes with them. */
    public static boolean areStored(Vault owner, Weights weights) {
        return Stream.of(weights.sealed(), weights.outer(), weights.kept())
                        .allMatch(part -> part == null || owner.has(part.blob()))
                && open(owner, weights.kept()).byShard.values().stream().allMatch(state -> owner.has(state.blob()));
    }

    /** The table after a round with these updates; missing if the job keeps no state. */
    public static @Nullable Sealed after(Vault owner, @Nullable Sealed before, List<Contribution> updates) {
        Map<Integer, KeyedBlob> states = new TreeMap<>(open(owner, before).byShard);
        for (Contribution update : updates) {
            if (update.state() != null) {
                states.put(
                        update.task().shard(),
                        owner.unlock(update.state(), update.task().statePurpose()));
            }
        }
        return states.isEmpty() ? null : owner.storeRecord(new KeptStates(states));
    }

    /** What a shard-round starts from. The state is missing in a shard's first. */
    public static Checkpoint resume(Tensors weights, @Nullable KeyedBlob state, Vault vault) {
        return resume(weights, state == null ? Tensors.EMPTY : Safetensors.decode(vault.read(state)));
    }

    /** A proximal term pulls to the weights of the round under way, so its anchors are not kept. */
    public static Checkpoint resume(Tensors weights, Tensors state) {
        Map<String, Tensor> resumed = new TreeMap<>(state.byName());
        weights.byName().forEach((name, weight) -> resumed.replace(name + ANCHOR, weight));
        return new Checkpoint(weights, new Tensors(resumed));
    }
}
