package dev.assay.store;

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
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what it reads from another store in a folder, up to a size, and drops the least recently read first. The blobs
 * stay encrypted. A cache that fails only makes reading slower. For one process at a time.
 */
public final class CachedStore implements BlobStore {
    private static final Logger LOG = LoggerFactory.getLogger(CachedStore.class);

    private final BlobStore store;
    private final Path folder;
    private final long largestBytes;
    /** The files' sizes by name, least recently read first. */
    private final Map<String, Long> sizes = new LinkedHashMap<>(16, 0.75f, true);

    private long bytes;

    public CachedStore(BlobStore store, Path folder, long largestBytes) throws IOException {
        this.store = store;
        this.folder = Files.createDirectories(folder);
        this.largestBytes = largestBytes;
        try (Stream<Path> files = Files.list(folder)) {
            files.map(Path::toFile)
                    .sorted(Comparator.comparingLong(File::lastModified))
                    .forEach(file -> add(file.getName(), file.length()));
        }
        makeRoom(0);
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        Optional<ByteBuffer> cached = cached(blob);
        if (cached.isPresent()) {
            return cached.get();
        }
        ByteBuffer fetched = store.read(blob);
        write(blob.id(), fetched);
        return fetched;
    }

    @Override
    public void free(Collection<BlobRef> blobs) {
        store.free(blobs);
    }

    @Override
    public void reclaim() {
        store.reclaim();
    }

    @Override
    public BlobRef put(ByteBuffer content) {
        return store.put(content);
    }

    @Override
    public boolean has(BlobRef blob) {
        return store.has(blob);
    }

    private synchronized Optional<ByteBuffer> cached(BlobRef blob) {
        String name = blob.id();
        if (sizes.get(name) == null) {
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
        try {
            makeRoom(content.remaining());
            // Counted first, so that half a file on a full disk is dropped in its turn.
            add(name, content.remaining());
            try (OutputStream file = Files.newOutputStream(folder.resolve(name))) {
                BufferStreams.write(content, file);
            }
        } catch (IOException e) {
            LOG.debug("Cannot cache a chunk", e);
        }
    }

    private void add(String name, long size) {
        bytes += size - Objects.requireNonNullElse(sizes.put(name, size), 0L);
    }

    private void makeRoom(long needed) throws IOException {
        Iterator<Map.Entry<String, Long>> oldest = sizes.entrySet().iterator();
        while (bytes + needed > largestBytes && oldest.hasNext()) {
            Map.Entry<String, Long> entry = oldest.next();
            Files.deleteIfExists(folder.resolve(entry.getKey()));
            bytes -= entry.getValue();
            oldest.remove();
        }
    }
}
