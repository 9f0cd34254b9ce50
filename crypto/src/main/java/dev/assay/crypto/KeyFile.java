package dev.assay.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.X25519PrivateKeyParameters;

/** An {@link Identity} on disk, readable by its user alone: a line with the format's version, then the two secrets. */
public final class KeyFile {
    private static final String HEADER = "assay-identity 1";
    private static final Pattern FORMAT =
            Pattern.compile(HEADER + "\\s+ed25519 ([0-9a-f]{64})\\s+x25519 ([0-9a-f]{64})\\s*");

    private KeyFile() {}

    /** Loads the file, making it first if there is none. Processes that race to make it end up with the same keys. */
    public static Identity loadOrCreate(Path file) throws IOException {
        if (!Files.exists(file)) {
            create(file);
        }
        return load(file);
    }

    public static Identity load(Path file) throws IOException {
        requirePrivate(file);
        Matcher keys = FORMAT.matcher(new String(Files.readAllBytes(file), UTF_8));
        if (!keys.matches()) {
            throw new IOException(file + " is not a key file of the format '" + HEADER
                    + "'. Restore it from a backup, or upgrade Assay if a newer version wrote it.");
        }
        return new Identity(
                new Ed25519PrivateKeyParameters(Hex.decode(keys.group(1))),
                new X25519PrivateKeyParameters(Hex.decode(keys.group(2))));
    }

    private static void create(Path file) throws IOException {
        Identity identity = Identity.generate();
        String text = HEADER + "\ned25519 " + Hex.encode(identity.signingSecret()) + "\nx25519 "
                + Hex.encode(identity.wrappingSecret()) + "\n";
        AtomicFile.createPrivate(file, text.getBytes(UTF_8));
    }

    private static void requirePrivate(Path file) throws IOException {
        if (file.getFileSystem().supportedFileAttributeViews().contains("posix")
                && !PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
                        .endsWith("------")) {
            throw new IOException(file + " holds secret keys but is open to other users. Run: chmod 600 " + file);
        }
    }
}
