package dev.assay.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.workflow.blob.BlobRef;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecentBlobsTest {
    @Test
    void blobIsReadFromMemoryUnderItsOwnIdUntilItIsFreed(@TempDir Path folder) throws IOException {
        RecentBlobs store = new RecentBlobs(new DirectoryStore(folder));
        ByteBuffer bytes = ByteBuffer.wrap(new byte[] {1, 2});
        BlobRef upload = store.put(bytes);
        BlobRef other = store.put(new byte[] {3, 4});
        Files.delete(folder.resolve(upload.id()));

        store.read(upload).put((byte) 9);
        assertThat(store.get(upload)).containsExactly(1, 2);
        assertThatThrownBy(() -> store.read(new BlobRef(other.id(), 2, upload.sha256())))
                .isInstanceOf(BadBlobException.class);

        store.free(List.of(upload));
        assertThatThrownBy(() -> store.read(upload)).isInstanceOf(BadBlobException.class);
    }

    @Test
    void blobThatTheStoreHasLostIsNotReadOnceThatIsKnown(@TempDir Path folder) throws IOException {
        RecentBlobs store = new RecentBlobs(new DirectoryStore(folder));
        BlobRef blob = store.put(new byte[] {1, 2});
        Files.delete(folder.resolve(blob.id()));

        assertThat(store.has(blob)).isFalse();
        assertThatThrownBy(() -> store.read(blob)).isInstanceOf(BadBlobException.class);
    }
}
