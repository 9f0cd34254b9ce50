package dev.assay.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlobStoreTest {
    @Test
    void urlOpensAKuboNodeAndAnythingElseAFolder(@TempDir Path folder) {
        assertThat(BlobStore.open("http://127.0.0.1:1")).isInstanceOf(KuboStore.class);
        assertThat(BlobStore.open(folder.toString())).isInstanceOf(DirectoryStore.class);
        assertThatThrownBy(() -> BlobStore.open("http://")).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void onlyKuboHasPeersAlsoBehindItsRecentBlobs(@TempDir Path folder) {
        assertThat(BlobStore.open("http://127.0.0.1:1").keepingRecent().peer()).isPresent();
        assertThat(BlobStore.open(folder.toString()).keepingRecent().peer()).isEmpty();
    }

    @Test
    void unknownSchemeIsNotTakenForAFolder() {
        assertThatThrownBy(() -> BlobStore.open("gs://bucket/prefix")).isInstanceOf(IllegalArgumentException.class);
        assertThat(StoreService.at("S3://bucket")).isPresent();
        assertThat(StoreService.at("s3-copies")).isEmpty();
    }
}
