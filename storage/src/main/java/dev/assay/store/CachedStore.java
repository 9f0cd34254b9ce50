package dev.assay.store;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import dev.assay.crypto.BufferStreams;
import dev.assay.workflow.blob.BlobRef;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what it reads from another store in a folder, up to a size, and drops the least recently read first. The blobs
 * stay encrypted. A cache that fails only makes reading slower. For one process at a time.
 */
public final class CachedStore extends ForwardingStore {
    private static final Logger LOG = LoggerFactory.getLogger(CachedStore.class);

    private final Path folder;
    private final long largestBytes;
    /** The files' sizes by name. A file goes when its entry does. */
    private final Cache<String, Long> sizes;

    public CachedStore(BlobStore store, Path folder, long largestBytes) throws IOException {
        super(store);
        this.folder = Files.createDirectories(folder);
        this.largestBytes = largestBytes;
        this.sizes = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(largestBytes)
                .weigher((String name, Long size) -> Ints.saturatedCast(size))
                .removalListener(gone -> {
                    if (gone.wasEvicted()) {
                        var unused = folder.resolve(requireNonNull(gone.getKey()))
                                .toFile()
                                .delete();
                    }
                })
                .build();
        try (Stream<Path> files = Files.list(folder)) {
            files.map(Path::toFile)
                    .sorted(Comparator.comparingLong(File::lastModified))
                    .forEach(file -> sizes.put(file.getName(), file.length()));
        }
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        Optional<ByteBuffer> cached = cached(blob);
        if (cached.isPresent()) {
            return cached.get();
        }
        ByteBuffer fetched = super.read(blob);
        write(blob.id(), fetched);
        return fetched;
    }

    private synchronized Optional<ByteBuffer> cached(BlobRef blob) {
        String name = blob.id();
        if (sizes.getIfPresent(name) == null) {
            return Optional.empty();
        }
        try {
            Path file = Files.setLastModifiedTime(folder.resolve(name), FileTime.from(Instant.now()));
            return Optional.of(BlobContent.read(blob, file));
        } catch (IOException | BadBlobException damaged) {
            return Optional.empty();
        }
    }

    private synchronized void write(String name, ByteBuffer content) {
        if (content.remaining() > largestBytes) {
            return;
        }
        // Counted first, which makes room, and has half a file on a full disk dropped in its turn.
        sizes.put(name, (long) content.remaining());
        try (OutputStream file = Files.newOutputStream(folder.resolve(name))) {
            BufferStreams.write(content, file);
        } catch (IOException e) {
            LOG.debug("Cannot cache a chunk", e);
        }
    }
}
