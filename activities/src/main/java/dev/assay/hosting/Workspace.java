package dev.assay.hosting;

import dev.assay.dataset.ChunkCache;
import dev.assay.training.Engines;
import dev.assay.workflow.message.JobKey;

/** What a host holds of a job in the clear: decrypted chunks in memory, checkpoints on disk, and a loaded model. */
public final class Workspace {
    private final ChunkCache chunks;
    private final CheckpointShelf shelf;
    private final Engines engines;
    private final boolean keep;

    /**
     * Holds nothing yet.
     *
     * @param chunks reads through the host's disk cache
     * @param keep whether a job's data stays after the job, until another job needs the room
     */
    public Workspace(ChunkCache chunks, CheckpointShelf shelf, Engines engines, boolean keep) {
        this.engines = engines;
        this.chunks = chunks;
        this.shelf = shelf;
        this.keep = keep;
    }

    ChunkCache chunks() {
        return chunks;
    }

    CheckpointShelf shelf() {
        return shelf;
    }

    void forget(JobKey job) {
        engines.release();
        if (!keep) {
            chunks.clear();
            shelf.forget(job);
        }
    }

    /** For what is left of a job whose end this host did not hear of. */
    public void clear() {
        if (!keep) {
            chunks.clear();
            shelf.clear();
        }
    }
}
