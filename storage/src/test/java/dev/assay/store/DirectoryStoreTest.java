package dev.assay.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.workflow.blob.BlobRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DirectoryStoreTest extends BlobStoreContract {
    private final byte[] bytes = randomBytes(100);

    @TempDir
    Path parent;

    private Path folder() {
        return parent.resolve("store");
    }

    @Override
    BlobStore open() {
        return new DirectoryStore(folder());
    }

    @Override
    String absentId() {
        return "0".repeat(64);
    }

    @Test
    void puttingAgainRepairsACorruptCopy() throws IOException {
        BlobStore store = open();
        BlobRef blob = store.put(bytes);
        Files.write(folder().resolve(blob.sha256().hex()), new byte[100]);
        assertThatThrownBy(() -> store.get(blob)).isInstanceOf(BadBlobException.class);

        assertThat(store.put(bytes)).isEqualTo(blob);
        assertThat(store.get(blob)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mkdir", "mkfifo", "ln -s ../moved"})
    void whatIsNoRegularFileIsBad(String command) throws Exception {
        BlobRef blob = open().put(bytes);
        Files.move(folder().resolve(blob.id()), parent.resolve("moved"));
        ProcessBuilder replace = new ProcessBuilder("sh", "-c", command + " " + blob.id());
        assertThat(replace.directory(folder().toFile()).start().waitFor()).isZero();

        assertThat(open().has(blob)).isFalse();
        assertThatThrownBy(() -> open().get(blob))
                .isInstanceOf(BadBlobException.class)
                .hasMessageContaining("not a regular file");
        Files.delete(folder().resolve(blob.id()));
    }

    @Test
    void failedWriteIsAnOutage() throws IOException {
        BlobStore store = open();
        Files.delete(folder().resolve("incoming"));
        assertThatThrownBy(() -> store.put(bytes)).isInstanceOf(StoreUnavailableException.class);
    }

    @Test
    void vanishedFolderIsAnOutageAndNoMissingBlob() throws IOException {
        BlobStore store = open();
        BlobRef blob = store.put(bytes);
        Files.move(folder(), parent.resolve("unmounted"));
        assertThatThrownBy(() -> store.get(blob)).isInstanceOf(StoreUnavailableException.class);
        assertThatThrownBy(() -> store.has(blob)).isInstanceOf(StoreUnavailableException.class);
    }

    @Test
    void diskThatNeverAnswersIsAnOutage() {
        BlobRef blob = open().put(bytes);
        BlobStore hung = new DirectoryStore(folder(), new TransferTimeout(Duration.ofMillis(50)), neverRun -> {});
        assertThatThrownBy(() -> hung.get(blob))
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("did not answer");
    }

    @Test
    void storeOfAnotherFormatIsRefused() throws IOException {
        Files.writeString(Files.createDirectory(folder()).resolve("FORMAT"), "assay directory store 2\n");
        assertThatThrownBy(this::open)
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("FORMAT");
    }

    @Test
    void openingDeletesAbandonedWritesButNotThoseUnderWay() throws IOException {
        Path incoming = Files.createDirectories(folder().resolve("incoming"));
        Path old = Files.setLastModifiedTime(Files.createFile(incoming.resolve("old")), FileTime.fromMillis(1000));
        Path recent = Files.createFile(incoming.resolve("recent"));
        open();
        assertThat(old).doesNotExist();
        assertThat(recent).exists();
    }
}
