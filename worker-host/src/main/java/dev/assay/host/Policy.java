package dev.assay.host;

import dev.assay.activities.host.Conditions;
import dev.assay.compute.model.ModelFolders;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a host's operator allows. Executors, device and threads come with the host's engines.
 *
 * @param slotLock a file that all users of the device lock
 * @param keepData whether a job's decrypted data outlasts the job
 * @param withdrawFrom the balance at which the host withdraws by itself
 * @param modelCacheBytes the disk for models' files
 * @param checkpointBytes the memory for the checkpoints of brief tasks
 */
public record Policy(
        @Nullable Path slotLock,
        Conditions conditions,
        long cacheBytes,
        boolean keepData,
        @Nullable Long withdrawFrom,
        long modelCacheBytes,
        long checkpointBytes) {
    public static final Policy DEFAULT =
            new Policy(null, Conditions.NONE, 2L << 30, false, null, ModelFolders.USUAL_CACHE_BYTES, 128 << 20);

    public Policy(
            @Nullable Path slotLock,
            Conditions conditions,
            long cacheBytes,
            boolean keepData,
            @Nullable Long withdrawFrom) {
        this(slotLock, conditions, cacheBytes, keepData, withdrawFrom, ModelFolders.USUAL_CACHE_BYTES, 0);
    }

    /** Throws with the way out if the file can be neither found nor made. */
    public static void requireUsableLock(Path file) throws IOException {
        SlotFile.requireFolder(file);
    }
}
