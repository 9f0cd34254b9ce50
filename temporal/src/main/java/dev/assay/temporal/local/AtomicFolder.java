package dev.assay.temporal.local;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a folder once, so that it appears whole or not at all, whoever else tries and whoever is killed. */
final class AtomicFolder {
    private static final Logger LOG = LoggerFactory.getLogger(AtomicFolder.class);

    private AtomicFolder() {}

    interface Filler {
        /** Creates the folder, which does not exist yet, with all its content. */
        void fill(Path folder) throws IOException;
    }

    /** Replaces a target that is not usable. Synchronized, because a file lock only keeps out other processes. */
    static synchronized void create(Path target, Predicate<Path> usable, Filler filler) throws IOException {
        if (usable.test(target)) {
            return;
        }
        Path parent =
                Files.createDirectories(target.toAbsolutePath().resolve("..").normalize());
        String draftPrefix = target.getFileName() + ".draft-";
        try (FileChannel lock = FileChannel.open(parent.resolve(target.getFileName() + ".lock"), CREATE, WRITE)) {
            var unused = lock.lock();
            if (usable.test(target)) {
                return;
            }
            try (DirectoryStream<Path> abandoned = Files.newDirectoryStream(parent, draftPrefix + "*")) {
                abandoned.forEach(AtomicFolder::discard);
            }
            // A new name each time: a program started by a killed process may still be writing to the last one.
            Path draft = parent.resolve(draftPrefix + UUID.randomUUID());
            try {
                filler.fill(draft);
                discard(target);
                Files.move(draft, target, ATOMIC_MOVE);
            } finally {
                discard(draft);
            }
        }
    }

    private static void discard(Path folder) {
        if (!Files.exists(folder)) {
            return;
        }
        try {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            LOG.debug("Cannot delete {} now; the next attempt tries again", folder, e);
        }
    }
}
