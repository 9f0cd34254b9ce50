package dev.assay.client.packing;

import dev.assay.activities.registry.GarbageSearch;
import dev.assay.client.home.Home;
import dev.assay.crypto.AtomicFile;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.message.Json;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.nio.file.Path;

/** Frees what ended jobs and requests left in the store. */
public final class Cleanup {
    private Cleanup() {}

    /**
     * What was freed, or would be.
     *
     * @param datasetsKept those of ended jobs that another job uses, or that are reserved for one
     */
    public record Freed(boolean dryRun, int blobs, long bytes, int datasetsKept) {}

    public static Freed run(Home home, WorkflowClient client, Vault vault, boolean dryRun) throws IOException {
        Path memory = home.folder("gc").resolve("collected.json");
        Reservations reservations = new Reservations(home);
        GarbageSearch.Found found = reservations.whileNoneIsAdded(() -> {
            GarbageSearch.Found garbage = GarbageSearch.find(client, vault, recall(memory), reservations.current());
            if (!dryRun) {
                vault.free(garbage.blobs());
                AtomicFile.write(memory, Json.bytes(garbage.memory()));
            }
            return garbage;
        });
        if (!dryRun) {
            // Also when nothing was found: a process that was killed may have freed something.
            vault.reclaim();
        }
        return new Freed(
                dryRun,
                found.blobs().size(),
                found.blobs().stream().mapToLong(BlobRef::size).sum(),
                found.datasetsKept());
    }

    private static GarbageSearch.Memory recall(Path file) {
        try {
            GarbageSearch.Memory memory = Json.MAPPER.readValue(file.toFile(), GarbageSearch.Memory.class);
            return memory != null && memory.version() == GarbageSearch.Memory.EMPTY.version()
                    ? memory
                    : GarbageSearch.Memory.EMPTY;
        } catch (IOException e) {
            return GarbageSearch.Memory.EMPTY;
        }
    }
}
