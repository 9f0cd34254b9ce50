package dev.assay.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
    @TempDir
    Path folder;

    @Test
    void writeReplacesAFileAndLeavesNoDraft() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "a longer text");
        AtomicFile.write(file, "new".getBytes(UTF_8));
        assertThat(file).hasContent("new");
        assertThat(folder.toFile().list()).containsExactly("file");
    }

    @Test
    void failedWriteLeavesNoDraft() throws IOException {
        Path drafts = Files.createDirectory(folder.resolve("drafts"));
        assertThatThrownBy(
                        () -> AtomicFile.writeDurably(folder.resolve("missing/file"), ByteBuffer.allocate(1), drafts))
                .isInstanceOf(IOException.class);
        assertThat(drafts).isEmptyDirectory();
    }

    @Test
    void privateFileIsMadeOnce() throws IOException {
        Path file = folder.resolve("new/file");
        AtomicFile.createPrivate(file, "first".getBytes(UTF_8));
        AtomicFile.createPrivate(file, "second".getBytes(UTF_8));
        assertThat(file).hasContent("first");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(folder.resolve("new").toFile().list()).containsExactly("file");
    }
}
