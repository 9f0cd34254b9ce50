package dev.assay.store.folder;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.Text;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Folders in the clear, each under its hash, for this user alone. A folder appears whole or not at all, so several
 * processes can share them. The least recently used make room for a new one.
 *
 * @param spared how long after its last use a folder stays whatever the limit, where several jobs run at once
 */
public record FolderCache(Path root, long largestBytes, Duration spared) {
    private static final String DRAFT = "draft-";
    private static final Duration ABANDONED_AFTER = Duration.ofHours(12);

    /** Where a folder's files come from. */
    public interface Source {
        void write(String name, OutputStream out) throws IOException;
    }

    public Optional<Path> find(Sha256 hash) {
        Path folder = root.resolve(hash.hex());
        return folder.toFile().setLastModified(System.currentTimeMillis()) ? Optional.of(folder) : Optional.empty();
    }

    /** Keeps a folder even if it is larger than the limit. Throws if a file is not what the content says. */
    public Path add(FolderContent content, Source source) throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(root), PosixFilePermissions.fromString("rwx------"));
        makeRoom(content.bytes());
        Path draft = Files.createTempDirectory(root, DRAFT);
        Path folder = root.resolve(content.sha256().hex());
        try {
            for (Map.Entry<String, FolderContent.Digest> file : content.files().entrySet()) {
                write(draft, file.getKey(), file.getValue(), source);
            }
            // Another process may have been quicker.
            if (!draft.toFile().renameTo(folder.toFile()) && !Files.isDirectory(folder)) {
                throw new IOException("cannot make " + folder);
            }
            return folder;
        } finally {
            delete(draft);
        }
    }

    public void removeThoseWith(String file) throws IOException {
        for (File folder : Objects.requireNonNullElse(root.toFile().listFiles(), new File[0])) {
            if (!folder.getName().startsWith(DRAFT) && new File(folder, file).exists()) {
                discard(folder.toPath());
            }
        }
    }

    private static void write(Path folder, String name, FolderContent.Digest expected, Source source)
            throws IOException {
        Path file = folder.resolve(name).normalize();
        if (!file.startsWith(folder) || file.equals(folder)) {
            throw new IOException("the name '" + Text.harmless(name) + "' leads out of its folder");
        }
        Files.createDirectories(requireNonNull(file.getParent()));
        MessageDigest hash = Sha256.newDigest();
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            source.write(name, new DigestOutputStream(Channels.newOutputStream(channel), hash));
            // A host that trained on what a power cut had damaged would be convicted.
            channel.force(false);
        }
        if (!new FolderContent.Digest(Files.size(file), Sha256.finish(hash)).equals(expected)) {
            throw new IOException(Text.harmless(name) + " has changed since it was hashed");
        }
        // Where there is no sandbox, a model runs in its folder.
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--------"));
    }

    private void makeRoom(long needed) throws IOException {
        List<File> latestFirst;
        try (Stream<Path> folders = Files.list(root)) {
            latestFirst = folders.map(Path::toFile)
                    .sorted(Comparator.comparingLong(File::lastModified).reversed())
                    .toList();
        }
        long abandoned = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
        long used = needed;
        for (File folder : latestFirst) {
            if (folder.getName().startsWith(DRAFT)) {
                if (folder.lastModified() < abandoned) {
                    delete(folder.toPath());
                }
            } else {
                used += size(folder);
                if (used > largestBytes
                        && folder.lastModified() <= Instant.now().minus(spared).toEpochMilli()) {
                    discard(folder.toPath());
                }
            }
        }
    }

    private static long size(File folder) {
        return Streams.stream(com.google.common.io.Files.fileTraverser().breadthFirst(folder))
                .filter(File::isFile)
                .mapToLong(File::length)
                .sum();
    }

    /** It loses its name first, so that nobody finds half of it. */
    private void discard(Path folder) throws IOException {
        Path doomed = root.resolve(DRAFT + UUID.randomUUID());
        if (folder.toFile().renameTo(doomed.toFile())) {
            delete(doomed);
        }
    }

    private static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
