package dev.assay.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.KeyFile;
import dev.assay.crypto.PublicIdentity;
import java.io.IOException;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostFolderTest {
    @TempDir
    Path folder;

    @Test
    void folderThatWasOpenToOthersIsMadePrivate() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        new HostFolder(folder).close();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                .isEqualTo("rwx------");
    }

    @Test
    void hostKeepsItsKeysOverARestart() throws IOException {
        Path path = folder.resolve("hosts/alice");
        PublicIdentity first;
        try (HostFolder opened = new HostFolder(path)) {
            first = opened.identity().publicIdentity();
        }
        try (HostFolder again = new HostFolder(path)) {
            assertThat(again.identity().publicIdentity()).isEqualTo(first);
            assertThat(KeyFile.load(HostFolder.keyFile(path)).publicIdentity()).isEqualTo(first);
        }
    }

    @Test
    void folderIsLockedUntilItsHostHasGone() throws IOException {
        HostFolder first = new HostFolder(folder);
        assertThatThrownBy(() -> new HostFolder(folder)).isInstanceOf(OverlappingFileLockException.class);
        first.close();
        new HostFolder(folder).close();
    }
}
