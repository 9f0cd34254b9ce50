package dev.assay.store.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.store.DirectoryStore;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderCacheTest {
    @TempDir
    Path folder;

    @Test
    void aFolderComesBackFromTheStoreWholeWhateverTheSizesOfItsFiles() throws IOException {
        byte[] large = new byte[16_000_001];
        new Random(1).nextBytes(large);
        Path source = Files.createDirectories(folder.resolve("source/deep")).getParent();
        Map<String, Path> files = Map.of(
                "deep/large",
                Files.write(source.resolve("deep/large"), large),
                "empty",
                Files.createFile(source.resolve("empty")));
        FolderContent content = FolderContent.of(files, bytes -> {});
        Vault vault = new Vault(new DirectoryStore(folder.resolve("store")), Identity.generate());
        Sealed sealed = FolderListing.store(content, source, vault, bytes -> {});
        FolderListing listing = FolderListing.open(vault, vault.unlock(sealed, Purpose.FILES));

        Path fetched = cache(1).add(listing.content(), listing.source(vault, bytes -> {}));

        assertThat(listing.allPieces()).hasSize(2);
        assertThat(Files.mismatch(fetched.resolve("deep/large"), source.resolve("deep/large")))
                .isEqualTo(-1);
        assertThat(fetched.resolve("empty")).isEmptyFile();
        assertThat(cache(1).find(content.sha256())).contains(fetched);
        assertThat(FolderListing.isWhole(sealed, vault)).isTrue();
        vault.free(List.of(listing.allPieces().findFirst().orElseThrow().blob()));
        assertThat(FolderListing.isWhole(sealed, vault)).isFalse();
    }

    @Test
    void theLeastRecentlyUsedMakesRoom() throws IOException {
        FolderCache cache = cache(25);
        for (String name : List.of("first", "second")) {
            Files.setLastModifiedTime(add(cache, name), FileTime.fromMillis(1_000L * name.length()));
        }
        assertThat(cache.find(content("first").sha256())).isPresent();

        add(cache, "third");

        assertThat(Stream.of("first", "second", "third")
                        .filter(name -> cache.find(content(name).sha256()).isPresent()))
                .containsExactly("first", "third");
        add(new FolderCache(cache.root(), 1, Duration.ofHours(1)), "fourth");
        assertThat(cache.find(content("first").sha256())).as("it may be in use").isPresent();
    }

    @Test
    void otherBytesOrANameThatLeadsOutLeaveNothingBehind() {
        FolderCache cache = cache(100);

        assertThatThrownBy(() -> cache.add(content("file"), (name, out) -> out.write("0123456789".getBytes(UTF_8))))
                .hasMessageContaining("has changed");
        assertThatThrownBy(() -> add(cache, "../outside")).hasMessageContaining("leads out");
        assertThatThrownBy(() -> add(cache, folder.resolve("absolute").toString()))
                .hasMessageContaining("leads out");

        assertThat(cache.root()).isEmptyDirectory();
        assertThat(folder.resolve("absolute")).doesNotExist();
    }

    private FolderCache cache(long bytes) {
        return new FolderCache(folder.resolve("cache"), bytes, Duration.ZERO);
    }

    private static Path add(FolderCache cache, String name) throws IOException {
        return cache.add(content(name), (file, out) -> out.write(new byte[10]));
    }

    private static FolderContent content(String name) {
        return new FolderContent(new TreeMap<>(Map.of(name, new FolderContent.Digest(10, Sha256.of(new byte[10])))));
    }
}
