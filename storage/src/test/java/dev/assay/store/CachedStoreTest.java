package dev.assay.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.blob.BlobRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CachedStoreTest {
    @TempDir
    Path folder;

    private MeteredStore remote;
    private List<BlobRef> blobs;

    @BeforeEach
    void fill() {
        remote = new MeteredStore(new DirectoryStore(folder.resolve("remote")));
        blobs = Stream.of("a", "b", "c")
                .map(letter -> remote.put(letter.repeat(100).getBytes(UTF_8)))
                .toList();
    }

    @Test
    void blobIsFetchedOnceEvenOverARestart() throws IOException {
        cache(250).get(blobs.get(0));

        assertThat(cache(250).get(blobs.get(0))).asString(UTF_8).isEqualTo("a".repeat(100));
        assertThat(remote.received()).isEqualTo(100);
    }

    @Test
    void leastRecentlyReadBlobGoesFirst() throws IOException {
        CachedStore cache = cache(250);
        Stream.of(0, 1, 0, 2).map(blobs::get).forEach(cache::get);

        assertThat(folder.resolve("cache").toFile().list())
                .containsExactlyInAnyOrder(
                        blobs.get(0).sha256().hex(), blobs.get(2).sha256().hex());
    }

    @Test
    void lowerLimitShrinksTheFolderAndABlobOverItIsNotKept() throws IOException {
        blobs.forEach(cache(300)::get);

        assertThat(cache(99).get(blobs.get(0))).hasSize(100);
        assertThat(folder.resolve("cache")).isEmptyDirectory();
    }

    @Test
    void damagedCopyIsFetchedAgain() throws IOException {
        CachedStore cache = cache(250);
        cache.get(blobs.get(0));
        Files.write(folder.resolve("cache").resolve(blobs.get(0).sha256().hex()), new byte[100]);

        assertThat(cache.get(blobs.get(0))).asString(UTF_8).isEqualTo("a".repeat(100));
        assertThat(remote.received()).isEqualTo(200);
    }

    private CachedStore cache(long bytes) throws IOException {
        return new CachedStore(remote, folder.resolve("cache"), bytes);
    }
}
