package dev.assay.host;

import dev.assay.crypto.Identity;
import dev.assay.crypto.KeyFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** A host's folder, which only its user can enter and only one process can use. */
public final class HostFolder implements AutoCloseable {
    private final Path path;
    private final FileChannel lock;

    HostFolder(Path path) throws IOException {
        this.path = Files.createDirectories(path);
        if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        }
        this.lock = FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new IOException("another host is running from " + path + ". Give this one another --name.");
        }
    }

    Identity identity() throws IOException {
        return KeyFile.loadOrCreate(keyFile(path));
    }

    /** It may be read while the host is running. */
    public static Path keyFile(Path folder) {
        return folder.resolve("host.key");
    }

    Path resolve(String part) {
        return path.resolve(part);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
