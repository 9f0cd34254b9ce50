package dev.assay.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.work.SegmentRange;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordsTest {
    @TempDir
    Path folder;

    private Vault vault;

    @BeforeEach
    void openStore() {
        vault = new Vault(new DirectoryStore(folder), Identity.generate());
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.1, -0.0, Double.MIN_VALUE, Double.NaN, Double.POSITIVE_INFINITY})
    void recordComesBackBitForBit(double norm) {
        Boundary boundary = new Boundary(1, Sha256.of(new byte[1]), Sha256.of(new byte[2]), norm);
        assertThat(vault.loadRecord(vault.storeRecord(boundary), Boundary.class))
                .isEqualTo(boundary);
    }

    @Test
    void versionOneStillLoadsWithPropertiesThatItDoesNotKnow() {
        assertThat(vault.loadRecord(
                        sealed("{\"version\":1,\"content\":{\"from\":2,\"to\":5,\"later\":true}}"), SegmentRange.class))
                .isEqualTo(new SegmentRange(2, 5));
    }

    @Test
    void newerFormatAsksForAnUpgrade() {
        assertThatThrownBy(() -> vault.loadRecord(sealed("{\"version\":2,\"content\":[]}"), SegmentRange.class))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("format 2", "Upgrade");
    }

    @Test
    void anotherIdentityCannotLoad() {
        Sealed sealed = vault.storeRecord(new SegmentRange(2, 5));
        Vault others = new Vault(new DirectoryStore(folder), Identity.generate());
        assertThatThrownBy(() -> others.loadRecord(sealed, SegmentRange.class)).isInstanceOf(CryptoException.class);
    }

    private Sealed sealed(String json) {
        return vault.seal(json.getBytes(UTF_8), "records");
    }
}
