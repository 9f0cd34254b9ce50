package dev.assay.cli.cluster;

import dev.assay.crypto.Identity;
import dev.assay.crypto.KeyFile;
import dev.assay.executor.StateFolder;
import dev.assay.workflow.message.HostName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** The folder that holds all state: {@code $ASSAY_HOME}, or {@code ~/.assay}. */
public record Home(Path root) {
    public static final String VARIABLE = "ASSAY_HOME";

    public static Home fromEnvironment() {
        return new Home(StateFolder.path());
    }

    /** The owner's identity, made on first use. */
    public Identity owner() throws IOException {
        return KeyFile.loadOrCreate(file("owner.key"));
    }

    public boolean hasOwner() {
        return Files.exists(root.resolve("owner.key"));
    }

    public Path host(HostName name) throws IOException {
        return folder("hosts").resolve(name.value());
    }

    public Path folder(String name) throws IOException {
        return Files.createDirectories(file(name));
    }

    /** A path in the home, which is made if need be, for its user alone: Kubo's and Temporal's files lie in it. */
    Path file(String name) throws IOException {
        if (!Files.isDirectory(root)) {
            Files.createDirectories(root);
            if (root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
            }
        }
        return root.resolve(name);
    }
}
