package dev.assay.host;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a host's operator allows. Executors, device and threads come with the host's engines.
 *
 * @param slotLock a file that all users of the device lock
 * @param keepData whether a job's decrypted data outlasts the job
 */
public record Policy(@Nullable Path slotLock, long largestModelBytes, long cacheBytes, boolean keepData) {
    public static final Policy DEFAULT = new Policy(null, Long.MAX_VALUE, 2L << 30, false);

    /** Throws with the way out if the file can be neither found nor made. */
    public static void requireUsableLock(Path file) throws IOException {
        SlotFile.requireFolder(file);
    }
}
