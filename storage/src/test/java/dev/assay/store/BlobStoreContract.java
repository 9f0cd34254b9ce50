package dev.assay.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.BlobRef;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store promises. */
abstract class BlobStoreContract {
    /** A new client of the same store each time. */
    abstract BlobStore open();

    /** A well-formed id under which nothing is stored. */
    abstract String absentId();

    static byte[] randomBytes(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 1000, 1 << 20, (1 << 20) + 1, 5_000_000})
    void anotherClientGetsWhatWasPut(int size) {
        byte[] bytes = randomBytes(size);
        BlobRef blob = open().put(bytes);
        assertThat(blob.size()).isEqualTo(size);
        assertThat(blob.sha256()).isEqualTo(Sha256.of(bytes));
        assertThat(open().has(blob)).isTrue();
        assertThat(open().get(blob)).isEqualTo(bytes);
    }

    @Test
    void nameGivesItsLatestVersionInWhateverOrderTheyCame() {
        String name = UUID.randomUUID().toString();
        NamedBlobs named = open().named().orElseThrow();
        assertThat(named.latest(name)).isEmpty();

        IntStream.of(3, 1, 7, 7, 5, 2)
                .parallel()
                .forEach(version -> named.keep(name, "v-" + version, new byte[] {(byte) version}));
        assertThat(named.latest(name).orElseThrow()).containsExactly(7);

        byte[] large = randomBytes(1_500_000);
        named.keep(name, "v-8", large);
        named.keep(name, "v-6", new byte[] {6});
        open().reclaim();
        assertThat(open().named().orElseThrow().latest(name).orElseThrow()).isEqualTo(large);
        assertThat(named.versions(name)).containsExactly("v-8");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 99, 100, 101, 2_000_000})
    void headIsTheFirstBytes(int size) {
        byte[] bytes = randomBytes(size);

        assertThat(open().head(open().put(bytes), 100)).isEqualTo(Arrays.copyOf(bytes, Math.min(size, 100)));
    }

    @Test
    void missingBlobIsBad() {
        assertAbsent(absentId());
    }

    @Test
    void meaninglessIdIsBad() {
        assertAbsent("z".repeat(40));
        assertAbsent("b" + "a".repeat(58));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1999, 2001, 1_000_000_000, Long.MAX_VALUE})
    void wrongLengthIsBadAndTheStoreGoesOn(long size) {
        BlobStore store = open();
        byte[] bytes = randomBytes(2000);
        BlobRef blob = store.put(bytes);
        // With the hash of the part that is asked for, only the length gives a longer blob away.
        Sha256 hash = Sha256.of(Arrays.copyOf(bytes, (int) Math.min(size, bytes.length)));
        assertThatThrownBy(() -> store.get(new BlobRef(blob.id(), size, hash))).isInstanceOf(BadBlobException.class);
        assertThat(store.get(blob)).isEqualTo(bytes);
    }

    @Test
    void wrongHashIsBad() {
        BlobRef blob = open().put(randomBytes(100));
        assertThatThrownBy(() -> open().get(new BlobRef(blob.id(), 100, Sha256.of(new byte[100]))))
                .isInstanceOf(BadBlobException.class)
                .hasMessageContaining("SHA-256");
    }

    @Test
    void threadsThatPutTheSameBytesAllGetThemBack() throws Exception {
        BlobStore store = open();
        byte[] bytes = randomBytes(300_000);
        Callable<byte[]> roundTrip = () -> store.get(store.put(bytes));
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            for (Future<byte[]> result : threads.invokeAll(Collections.nCopies(32, roundTrip))) {
                assertThat(result.get()).isEqualTo(bytes);
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void freedBlobIsGoneAndOneThatSharesItsStartStays() {
        BlobStore store = open();
        byte[] bytes = randomBytes(1_200_000);
        BlobRef kept = store.put(bytes);
        BlobRef start = store.put(Arrays.copyOf(bytes, 1 << 20));
        BlobRef freed = store.put(Arrays.copyOf(bytes, 1_100_000));
        List<BlobRef> unwanted = List.of(new BlobRef(absentId(), 3, kept.sha256()), start, freed, freed);

        store.free(unwanted);
        assertThat(store.has(freed)).isFalse();
        store.free(unwanted);
        store.reclaim();

        assertThatThrownBy(() -> store.read(freed)).isInstanceOf(BadBlobException.class);
        assertThat(store.has(kept)).isTrue();
        assertThat(store.get(kept)).isEqualTo(bytes);
    }

    @Test
    void hashOfOneBlobDoesNotReadUnderTheIdOfAnother() {
        BlobStore store = open();
        BlobRef own = store.put(new byte[] {1});
        BlobRef other = store.put(new byte[] {2});
        assertThat(store.get(own)).containsExactly(1);

        assertThatThrownBy(() -> store.read(new BlobRef(other.id(), 1, own.sha256())))
                .isInstanceOf(BadBlobException.class);
    }

    private void assertAbsent(String id) {
        BlobRef blob = new BlobRef(id, 3, Sha256.of(new byte[3]));
        assertThat(open().has(blob)).isFalse();
        assertThatThrownBy(() -> open().get(blob)).isInstanceOf(BadBlobException.class);
        assertThatThrownBy(() -> open().head(blob, 1)).isInstanceOf(BadBlobException.class);
    }
}
