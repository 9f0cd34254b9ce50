package dev.assay.client.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.assay.crypto.AtomicFile;
import dev.assay.crypto.Identity;
import dev.assay.crypto.KeyFile;
import dev.assay.executor.StateFolder;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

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
    public Path file(String name) throws IOException {
        if (!Files.isDirectory(root)) {
            Files.createDirectories(root);
            if (root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
            }
        }
        return root.resolve(name);
    }

    /** Waits for the lock of this name, which keeps other processes out until it is closed. */
    public FileChannel lock(String name) throws IOException {
        FileChannel channel = FileChannel.open(file(name), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        channel.lock();
        return channel;
    }

    /** A JSON file of the home that states its format. The advice is for one that is damaged. */
    public <T extends Versioned> Optional<T> read(String name, Class<T> type, int version, String advice)
            throws IOException {
        Path file = root.resolve(name);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try {
            T stored = Json.MAPPER.readValue(file.toFile(), type);
            if (stored.version() != version) {
                throw new IOException(
                        file + " has format " + stored.version() + ", which takes a newer Assay. Upgrade this one.");
            }
            return Optional.of(stored);
        } catch (JsonProcessingException e) {
            throw new IOException(file + " is damaged. " + advice, e);
        }
    }

    public void write(String name, Versioned document) throws IOException {
        AtomicFile.write(file(name), Json.pretty(document).getBytes(UTF_8));
    }

    /** A document that states its format. */
    public interface Versioned {
        int version();
    }

    /** Where the store is unless something names another. */
    public String storeFolder() {
        return root().resolve("store").toString();
    }
}
