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
    private Records records;

    @BeforeEach
    void openStore() {
        vault = new Vault(new DirectoryStore(folder), Identity.generate());
        records = new Records(vault);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.1, -0.0, Double.MIN_VALUE, Double.NaN, Double.POSITIVE_INFINITY})
    void recordComesBackBitForBit(double norm) {
        Boundary boundary = new Boundary(1, Sha256.of(new byte[1]), Sha256.of(new byte[2]), norm);
        assertThat(records.load(records.store(boundary), Boundary.class)).isEqualTo(boundary);
    }

    @Test
    void versionOneStillLoadsWithPropertiesThatItDoesNotKnow() {
        assertThat(records.load(
                        sealed("{\"version\":1,\"content\":{\"from\":2,\"to\":5,\"later\":true}}"), SegmentRange.class))
                .isEqualTo(new SegmentRange(2, 5));
    }

    @Test
    void newerFormatAsksForAnUpgrade() {
        assertThatThrownBy(() -> records.load(sealed("{\"version\":2,\"content\":[]}"), SegmentRange.class))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("format 2", "Upgrade");
    }

    @Test
    void anotherIdentityCannotLoad() {
        Sealed sealed = records.store(new SegmentRange(2, 5));
        Records others = new Records(new Vault(new DirectoryStore(folder), Identity.generate()));
        assertThatThrownBy(() -> others.load(sealed, SegmentRange.class)).isInstanceOf(CryptoException.class);
    }

    private Sealed sealed(String json) {
        return vault.seal(json.getBytes(UTF_8), "records");
    }
}
