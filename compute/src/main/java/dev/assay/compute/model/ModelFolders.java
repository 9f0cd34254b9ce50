package dev.assay.compute.model;

import static java.util.Objects.requireNonNull;

import dev.assay.executor.StateFolder;
import dev.assay.store.BadBlobException;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.store.folder.FolderCache;
import dev.assay.store.folder.FolderListing;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Where this machine has the files of models.
 *
 * @param owner the owner's vault, from which a missing folder is fetched when it is needed. A host has none.
 */
public record ModelFolders(FolderCache cache, @Nullable Vault owner) {
    public static final long USUAL_CACHE_BYTES = 20L << 30;

    // One fetch at a time, so that the second task to miss a folder finds it.
    private static final Object FETCHING = new Object();

    /** Those of the owner's commands and coordinator. */
    public static ModelFolders ofOwner(@Nullable Vault owner) {
        return new ModelFolders(
                new FolderCache(StateFolder.cache().resolve("models"), USUAL_CACHE_BYTES, Duration.ofDays(1)), owner);
    }

    /** By role. Throws {@link IllegalStateException} if one is not to be had. */
    public Map<String, Path> of(Map<String, Object> definition) {
        Map<String, Path> folders = new TreeMap<>();
        PackedFolder.in(definition)
                .forEach((role, folder) ->
                        folders.put(role, cache.find(folder.sha256()).orElseGet(() -> fromStore(role, folder))));
        return folders;
    }

    public boolean has(Map<String, Object> definition) {
        // Each is looked for, which also keeps it from making room for another.
        return PackedFolder.in(definition).values().stream()
                .filter(folder -> cache.find(folder.sha256()).isEmpty())
                .toList()
                .isEmpty();
    }

    /** Fetches the folders that are missing, with the keys of a grant. The listener hears of each piece's size. */
    public void fetch(Map<String, Object> definition, Grant grant, Vault vault, LongConsumer progress) {
        if (!has(definition)) {
            PackedFolder.in(definition)
                    .forEach((role, folder) -> fetch(
                            folder,
                            requireNonNull(requireNonNull(grant.listings()).get(role)),
                            vault,
                            progress));
        }
    }

    private Path fromStore(String role, PackedFolder folder) {
        if (owner == null || folder.listing() == null) {
            throw new IllegalStateException(
                    "this machine does not have the files of the model's " + Text.harmless(role));
        }
        return fetch(folder, owner.unlock(folder.listing(), Purpose.FILES), owner, bytes -> {});
    }

    private Path fetch(PackedFolder folder, KeyedBlob keyed, Vault vault, LongConsumer progress) {
        synchronized (FETCHING) {
            return cache.find(folder.sha256()).orElseGet(() -> {
                FolderListing listing = FolderListing.open(vault, keyed);
                if (!listing.content().sha256().equals(folder.sha256())
                        || listing.content().bytes() != folder.bytes()) {
                    throw new BadBlobException(keyed.blob(), "lists other files than the job names");
                }
                try {
                    return cache.add(listing.content(), listing.source(vault, progress));
                } catch (IOException e) {
                    throw new UncheckedIOException("cannot keep the model's files: " + e.getMessage(), e);
                }
            });
        }
    }
}
