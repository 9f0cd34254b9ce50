package dev.assay.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
        assertThatThrownBy(() -> host.get(new KeyedBlob(twin, keyed.key()))).isInstanceOf(CryptoException.class);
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
}
