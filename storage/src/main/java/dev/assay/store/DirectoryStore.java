package dev.assay.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.assay.crypto.AtomicFile;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.BlobRef;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Blobs as the files of one folder, each named by its SHA-256. */
public final class DirectoryStore implements BlobStore {
    // None of these names is a valid id, so no reference can point at them.
    private static final String MARKER = "FORMAT";
    private static final String INCOMING = "incoming";
    private static final String NAMED = "by.name";

    private static final String FORMAT = "assay directory store 1";

    /** Far longer than any write may take, so that only the files of killed writers are this old. */
    private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

    /** File calls have no timeout and a network mount can hang, so they run on threads that can be left behind. */
    private static final Executor DISK_THREADS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("directory-store")
            .setDaemon(true)
            .build());

    private final Path folder;
    private final TransferTimeout patience;
    private final Executor disk;

    /**
     * Opens the store in the folder, or makes one there.
     *
     * @throws StoreUnavailableException if that fails, or the folder holds a store of another format
     */
    public DirectoryStore(Path folder) {
        this(folder, TransferTimeout.DEFAULT, DISK_THREADS);
    }

    DirectoryStore(Path folder, TransferTimeout patience, Executor disk) {
        this.folder = folder;
        this.patience = patience;
        this.disk = disk;
        try {
            Files.createDirectories(folder.resolve(INCOMING));
            requireFormat();
            deleteAbandonedWrites();
        } catch (IOException e) {
            throw unavailable("cannot be opened: " + e, e);
        }
    }

    @Override
    public BlobRef put(ByteBuffer bytes) {
        Sha256 hash = BlobContent.sha256(bytes);
        return onDisk(bytes.remaining(), () -> {
            // Also when the file is there already: it may be corrupt.
            write(folder.resolve(hash.hex()), bytes);
            return new BlobRef(hash.hex(), bytes.remaining(), hash);
        });
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        return onDisk(BlobContent.length(blob), () -> BlobContent.read(blob, regularFile(blob)));
    }

    @Override
    public byte[] head(BlobRef blob, int most) {
        return onDisk(most, () -> {
            try (InputStream in = Files.newInputStream(regularFile(blob))) {
                return in.readNBytes(most);
            }
        });
    }

    @Override
    public void free(Collection<BlobRef> blobs) {
        for (BlobRef blob : blobs) {
            var unused = onDisk(0, () -> find(blob).isPresent() && Files.deleteIfExists(folder.resolve(blob.id())));
        }
    }

    @Override
    public boolean has(BlobRef blob) {
        return onDisk(
                0, () -> find(blob).filter(BasicFileAttributes::isRegularFile).isPresent());
    }

    @Override
    public Optional<NamedBlobs> named() {
        return Optional.of(new NamedFiles());
    }

    private Path regularFile(BlobRef blob) throws IOException {
        BasicFileAttributes file = find(blob).orElseThrow(() -> new BadBlobException(blob, "is not in the store"));
        if (!file.isRegularFile()) {
            throw new BadBlobException(blob, "is not a regular file");
        }
        return folder.resolve(blob.id());
    }

    private Optional<BasicFileAttributes> find(BlobRef blob) throws IOException {
        try {
            return Optional.of(
                    Files.readAttributes(folder.resolve(blob.id()), BasicFileAttributes.class, NOFOLLOW_LINKS));
        } catch (NoSuchFileException e) {
            requireMounted(e);
            return Optional.empty();
        }
    }

    /** An unmounted disk must not look like a missing blob. */
    private void requireMounted(NoSuchFileException missing) {
        if (!Files.exists(folder.resolve(MARKER))) {
            throw unavailable("is gone; put the folder back", missing);
        }
    }

    private void write(Path target, ByteBuffer bytes) throws IOException {
        AtomicFile.writeDurably(target, bytes, folder.resolve(INCOMING));
    }

    private void requireFormat() throws IOException {
        Path marker = folder.resolve(MARKER);
        if (!Files.exists(marker)) {
            write(marker, UTF_8.encode(FORMAT + "\n"));
        }
        if (!Files.isRegularFile(marker) || !Files.readString(marker).strip().equals(FORMAT)) {
            throw new IOException(
                    marker + " does not say \"" + FORMAT + "\"; use the Assay that wrote it, or another folder");
        }
    }

    private void deleteAbandonedWrites() throws IOException {
        long oldest = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
        try (DirectoryStream<Path> partials = Files.newDirectoryStream(folder.resolve(INCOMING))) {
            for (Path partial : partials) {
                // Zero means that its writer has just moved it into place.
                long modified = partial.toFile().lastModified();
                if (modified != 0 && modified < oldest) {
                    Files.deleteIfExists(partial);
                }
            }
        }
    }

    private <T> T onDisk(long size, Callable<T> work) {
        Duration limit = patience.forBytes(size);
        FutureTask<T> task = new FutureTask<>(work);
        disk.execute(task);
        try {
            return task.get(limit.toMillis(), MILLISECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException verdict) {
                throw verdict;
            }
            throw unavailable("failed: " + e.getCause(), e.getCause());
        } catch (TimeoutException e) {
            throw unavailable("did not answer within " + limit.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable("was left because of an interrupt", e);
        } finally {
            task.cancel(true);
        }
    }

    private StoreUnavailableException unavailable(String problem, @Nullable Throwable cause) {
        return new StoreUnavailableException("the store in " + folder + " " + problem, cause);
    }

    /** A folder for each name, and in it a file for each version. */
    private final class NamedFiles extends NamedBlobs {
        @Override
        List<String> versions(String name) {
            return onDisk(0, () -> {
                try (Stream<Path> files = Files.list(of(name))) {
                    return files.map(file -> file.getFileName().toString()).toList();
                } catch (NoSuchFileException e) {
                    requireMounted(e);
                    return List.of();
                }
            });
        }

        @Override
        void write(String name, String version, byte[] bytes) {
            var unused = onDisk(bytes.length, () -> {
                DirectoryStore.this.write(Files.createDirectories(of(name)).resolve(version), ByteBuffer.wrap(bytes));
                return true;
            });
        }

        @Override
        Optional<byte[]> read(String name, String version) {
            return onDisk(0, () -> {
                try {
                    return Optional.of(Files.readAllBytes(of(name).resolve(version)));
                } catch (NoSuchFileException e) {
                    return Optional.empty();
                }
            });
        }

        @Override
        void remove(String name, String version) {
            var unused = onDisk(0, () -> Files.deleteIfExists(of(name).resolve(version)));
        }

        private Path of(String name) {
            return folder.resolve(NAMED).resolve(name);
        }
    }
}
