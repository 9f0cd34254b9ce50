package dev.assay.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class SignatureTest {
    private static final Sha256 HASH = Sha256.of(new byte[1]);

    private final Identity signer = Identity.generate();
    private final Statement statement = statement("assay/test/1", "job", 3, 0.5, HASH);
    private final Signature signature = signer.sign(statement);

    @Test
    void equalStatementGetsTheSameSignatureAndVerifies() {
        Statement again = statement("assay/test/1", "job", 3, 0.5, HASH);
        assertThat(signer.sign(again)).isEqualTo(signature);
        assertThatCode(() -> signer.publicIdentity().verify(again, signature)).doesNotThrowAnyException();
    }

    @Test
    void anyChangedFieldFails() {
        for (Statement changed : List.of(
                statement("assay/test/2", "job", 3, 0.5, HASH),
                statement("assay/test/1", "Job", 3, 0.5, HASH),
                statement("assay/test/1", "job", 3 + (1L << 32), 0.5, HASH),
                statement("assay/test/1", "job", 3, Math.nextUp(0.5), HASH),
                statement("assay/test/1", "job", 3, 0.5, Sha256.of(new byte[2])),
                statement("assay/test/1", "job", 3, 0.5, HASH).text(""))) {
            assertRefused(signer.publicIdentity(), changed, signature);
        }
    }

    @Test
    void anotherIdentityDidNotSign() {
        assertRefused(Identity.generate().publicIdentity(), statement, signature);
    }

    @Test
    void everyFlippedBitOfTheSignatureFails() {
        for (int bit = 0; bit < 64 * 8; bit++) {
            byte[] bytes = HexFormat.of().parseHex(signature.hex());
            bytes[bit / 8] ^= (byte) (1 << (bit % 8));
            assertRefused(
                    signer.publicIdentity(),
                    statement,
                    new Signature(HexFormat.of().formatHex(bytes)));
        }
    }

    @Test
    void neutralPointAsKeyDoesNotSignEverything() {
        String neutral = "01" + "00".repeat(31);
        PublicIdentity weak =
                new PublicIdentity(neutral, signer.publicIdentity().wrappingKey());
        assertRefused(weak, statement, new Signature(neutral + "00".repeat(32)));
    }

    @Test
    void signatureHasOneSpelling() {
        for (String hex : Arrays.asList(null, "", "AB".repeat(64), "ab".repeat(63), "ab".repeat(65))) {
            assertThatIllegalArgumentException().isThrownBy(() -> new Signature(hex));
        }
    }

    private static void assertRefused(PublicIdentity identity, Statement statement, Signature signature) {
        assertThatThrownBy(() -> identity.verify(statement, signature)).isInstanceOf(CryptoException.class);
    }

    private static Statement statement(String label, String text, long number, double decimal, Sha256 hash) {
        return Statement.of(label).text(text).number(number).decimal(decimal).hash(hash);
    }
}
