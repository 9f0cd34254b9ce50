package dev.assay.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.DataKey;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Statement;
import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.memory.Memory;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VaultTest {
    private static final byte[] SECRET = "rows that nobody else may read".getBytes(UTF_8);

    @TempDir
    Path folder;

    private final Identity ann = Identity.generate();
    private BlobStore store;
    private Vault owner;

    @BeforeEach
    void openStore() {
        store = new DirectoryStore(folder);
        owner = new Vault(store, Identity.generate());
    }

    @Test
    void whatWasSealedToOneHostOpensForNobodyElse() {
        Sealed sealed = owner.seal(SECRET, ann.publicIdentity(), Purpose.GRANT);
        assertThat(new Vault(store, ann).open(sealed, Purpose.GRANT)).isEqualTo(SECRET);
        for (Vault other : List.of(owner, new Vault(store, Identity.generate()))) {
            assertThatThrownBy(() -> other.open(sealed, Purpose.GRANT)).isInstanceOf(CryptoException.class);
        }
    }

    @Test
    void namedRecordIsItsKeepersAloneAndCannotBeAltered() throws IOException {
        owner.keepRecord("books", "1", "all of the balances");
        assertThat(owner.keptRecord("books", String.class)).contains("all of the balances");
        assertThat(new Vault(store, ann).keptRecord("books", String.class)).isEmpty();

        Path file;
        try (Stream<Path> files = Files.walk(folder.resolve("by.name"))) {
            file = files.filter(Files::isRegularFile).findFirst().orElseThrow();
        }
        assertThat(file).content().doesNotContain("balances");
        ObjectNode forged = (ObjectNode) Json.MAPPER.readTree(file.toFile());
        forged.set("signature", Json.MAPPER.valueToTree(ann.sign(Statement.of("anything"))));
        Files.write(file, Json.bytes(forged));
        assertThatThrownBy(() -> owner.keptRecord("books", String.class)).isInstanceOf(CryptoException.class);
    }

    @Test
    void whatWasSealedForOnePurposeOpensForNoOther() {
        Sealed sealed = owner.seal(SECRET, Purpose.DATASET);
        assertThatThrownBy(() -> owner.open(sealed, Purpose.CHECKPOINT)).isInstanceOf(CryptoException.class);
    }

    @Test
    void unlockedKeyLetsAnotherReadThatBlobAndNoOther() {
        KeyedBlob keyed = owner.unlock(owner.seal(SECRET, Purpose.WEIGHTS), Purpose.WEIGHTS);
        BlobRef twin = owner.seal(SECRET, Purpose.WEIGHTS).blob();
        Vault host = new Vault(store, ann);
        assertThat(host.get(keyed)).isEqualTo(SECRET);
        assertThatThrownBy(() -> host.get(new KeyedBlob(twin, keyed.key(), keyed.purpose())))
                .isInstanceOf(CryptoException.class);
    }

    @Test
    void neitherTheStoreNorAReferenceHoldsPlaintextOrKey() {
        Sealed sealed = owner.seal(SECRET, Purpose.WEIGHTS);
        KeyedBlob keyed = owner.unlock(sealed, Purpose.WEIGHTS);
        assertThat(HexFormat.of().formatHex(store.get(sealed.blob())))
                .doesNotContain(HexFormat.of().formatHex(SECRET), keyed.key());
        assertThat(Json.pretty(sealed) + keyed).doesNotContain(keyed.key());
    }

    @Test
    void blobThatIsNotInTheStoreIsBadAndNotAWrongKey() {
        Sealed elsewhere =
                new Vault(new DirectoryStore(folder.resolve("elsewhere")), ann).seal(SECRET, Purpose.WEIGHTS);
        Vault here = new Vault(store, ann);
        assertThat(here.has(elsewhere.blob())).isFalse();
        assertThatThrownBy(() -> here.open(elsewhere, Purpose.WEIGHTS)).isInstanceOf(BadBlobException.class);
    }

    @Test
    void grantedKeyThatIsWrappedAnewMakesNoBlobACheckpoint() {
        Vault host = new Vault(store, ann);
        for (KeyedBlob granted :
                List.of(owner.put(SECRET), owner.unlock(owner.seal(SECRET, Purpose.WEIGHTS), Purpose.WEIGHTS))) {
            Sealed relabelled = new Sealed(
                    granted.blob(), ann.publicIdentity().wrap(DataKey.fromRevealed(granted.key()), Purpose.CHECKPOINT));

            assertThat(host.get(granted)).isEqualTo(SECRET);
            assertThatThrownBy(() -> host.read(relabelled, Purpose.CHECKPOINT)).isInstanceOf(CryptoException.class);
        }
    }

    @Test
    void largeTensorsComeBackOffTheHeap() {
        ByteBuffer data = Memory.allocate(17 << 20);
        for (int i = 0; i < data.capacity(); i += 1000) {
            data.putInt(i, i);
        }
        Tensors weights = new Tensors(Map.of(
                "large",
                new Tensor(DataType.F32, List.of(data.capacity() / Float.BYTES), data),
                "small",
                Tensor.ofFloats(List.of(2), 1, 2)));

        ByteBuffer read = owner.read(owner.seal(Safetensors.parts(weights), Purpose.WEIGHTS), Purpose.WEIGHTS);

        assertThat(read.isDirect()).isTrue();
        assertThat(Safetensors.decode(read)).isEqualTo(weights);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4_039, 4_040, 4_041, 4_042, 100_000})
    void firstBytesShowWhatABlobWasEncryptedFor(int size, @TempDir Path elsewhere) {
        Identity reader = Identity.generate();
        Vault own = new Vault(new DirectoryStore(elsewhere), reader);
        Sealed checkpoint = own.seal(new byte[size], Purpose.CHECKPOINT);
        KeyedBlob chunk = own.put(new byte[size]);

        assertThat(own.isFor(checkpoint, Purpose.CHECKPOINT)).isTrue();
        assertThat(own.isFor(
                        new Sealed(
                                chunk.blob(),
                                reader.publicIdentity().wrap(DataKey.fromRevealed(chunk.key()), Purpose.CHECKPOINT)),
                        Purpose.CHECKPOINT))
                .as("passed off, with its real key")
                .isFalse();
        own.free(List.of(checkpoint.blob()));
        assertThat(own.isFor(checkpoint, Purpose.CHECKPOINT)).isFalse();
    }
}
