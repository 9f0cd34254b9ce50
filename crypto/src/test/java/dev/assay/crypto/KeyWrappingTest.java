package dev.assay.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyWrappingTest {
    private final Identity host = Identity.generate();
    private final DataKey key = DataKey.generate();
    private final WrappedKey wrapped = host.publicIdentity().wrap(key, "weights");

    @Test
    void recipientUnwrapsForTheSamePurpose() {
        assertThat(host.unwrap(wrapped, "weights").reveal()).isEqualTo(key.reveal());
    }

    @Test
    void anotherIdentityCannotUnwrap() {
        assertThatThrownBy(() -> Identity.generate().unwrap(wrapped, "weights")).isInstanceOf(CryptoException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "grant", "Weights", "weights "})
    void anotherPurposeCannotUnwrap(String purpose) {
        assertThatThrownBy(() -> host.unwrap(wrapped, purpose)).isInstanceOf(CryptoException.class);
    }

    @Test
    void wrappingHidesTheKeyAndNeverRepeats() {
        assertThat(wrapped.hex()).doesNotContain(key.reveal());
        assertThat(host.publicIdentity().wrap(key, "weights")).isNotEqualTo(wrapped);
    }

    @Test
    void everyFlippedBitFails() {
        for (int bit = 0; bit < 80 * 8; bit++) {
            byte[] bytes = HexFormat.of().parseHex(wrapped.hex());
            bytes[bit / 8] ^= (byte) (1 << (bit % 8));
            WrappedKey damaged = new WrappedKey(HexFormat.of().formatHex(bytes));
            assertThatThrownBy(() -> host.unwrap(damaged, "weights"), "bit %d", bit)
                    .isInstanceOf(CryptoException.class);
        }
    }

    /** With any of these points, the shared secret is zero whatever the private key. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "0000000000000000000000000000000000000000000000000000000000000000",
                "0100000000000000000000000000000000000000000000000000000000000000",
                "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
                "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157",
                "ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
                "edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
                "eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f"
            })
    void lowOrderPointIsRefusedAsRecipientAndAsSender(String point) {
        PublicIdentity weak = new PublicIdentity(host.publicIdentity().signingKey(), point);
        assertThatThrownBy(() -> weak.wrap(key, "weights")).isInstanceOf(CryptoException.class);
        WrappedKey fromWeak = new WrappedKey(point + wrapped.hex().substring(64));
        assertThatThrownBy(() -> host.unwrap(fromWeak, "weights")).isInstanceOf(CryptoException.class);
    }
}
