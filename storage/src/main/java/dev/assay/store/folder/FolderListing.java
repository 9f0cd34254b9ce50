package dev.assay.store.folder;

import dev.assay.crypto.BufferStreams;
import dev.assay.crypto.CryptoException;
import dev.assay.store.BadBlobException;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * A folder in the store. Each file lies there in pieces, so no size is too large. It holds their keys, so it is sealed.
 *
 * @param pieces by the name of their file
 */
public record FolderListing(int version, FolderContent content, Map<String, List<KeyedBlob>> pieces) {
    private static final int VERSION = 1;
    // Encrypted, a piece still fits on the heap.
    private static final int PIECE_BYTES = 16_000_000;

    /** Stores a folder that has this content. The listener hears of each piece's size. */
    public static Sealed store(FolderContent content, Path folder, Vault vault, LongConsumer progress)
            throws IOException {
        Map<String, List<KeyedBlob>> pieces = new TreeMap<>();
        for (String name : content.files().keySet()) {
            List<KeyedBlob> stored = new ArrayList<>();
            try (InputStream in = Files.newInputStream(folder.resolve(name))) {
                for (byte[] piece = in.readNBytes(PIECE_BYTES); piece.length > 0; piece = in.readNBytes(PIECE_BYTES)) {
                    stored.add(vault.put(piece));
                    progress.accept(piece.length);
                }
            }
            pieces.put(name, stored);
        }
        return vault.seal(Json.bytes(new FolderListing(VERSION, content, pieces)), Purpose.FILES);
    }

    public static FolderListing open(Vault vault, KeyedBlob keyed) {
        FolderListing listing = Json.parse(vault.get(keyed), FolderListing.class);
        if (listing.version != VERSION) {
            throw new IllegalStateException("a newer Assay packed the model's files. Upgrade this one.");
        }
        return listing;
    }

    /** Whether the store has a listing for this identity, and all of its pieces. */
    public static boolean isWhole(Sealed listing, Vault vault) {
        try {
            return open(vault, vault.unlock(listing, Purpose.FILES))
                    .allPieces()
                    .allMatch(piece -> vault.has(piece.blob()));
        } catch (BadBlobException | CryptoException e) {
            return false;
        }
    }

    public Stream<KeyedBlob> allPieces() {
        return pieces.values().stream().flatMap(List::stream);
    }

    /** Reads the files back from the store. The listener hears of each piece's size. */
    public FolderCache.Source source(Vault vault, LongConsumer progress) {
        return (name, out) -> {
            for (KeyedBlob piece : pieces.getOrDefault(name, List.of())) {
                ByteBuffer bytes = vault.read(piece);
                progress.accept(bytes.remaining());
                BufferStreams.write(bytes, out);
            }
        };
    }
}
