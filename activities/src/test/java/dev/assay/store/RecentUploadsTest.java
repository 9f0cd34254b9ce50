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

class RecentUploadsTest {
    @Test
    void uploadIsReadFromMemoryUnderItsOwnIdUntilItIsFreed(@TempDir Path folder) throws IOException {
        RecentUploads store = new RecentUploads(new DirectoryStore(folder));
        ByteBuffer bytes = ByteBuffer.wrap(new byte[] {1, 2});
        BlobRef upload = store.put(bytes);
        BlobRef other = store.put(new byte[] {3, 4});
        store.remember(upload, bytes);
        Files.delete(folder.resolve(upload.id()));

        store.read(upload).put((byte) 9);
        assertThat(store.get(upload)).containsExactly(1, 2);
        assertThatThrownBy(() -> store.read(new BlobRef(other.id(), 2, upload.sha256())))
                .isInstanceOf(BadBlobException.class);

        store.free(List.of(upload));
        assertThatThrownBy(() -> store.read(upload)).isInstanceOf(BadBlobException.class);
    }
}
