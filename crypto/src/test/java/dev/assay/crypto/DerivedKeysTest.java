package dev.assay.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.GeneralSecurityException;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.X25519PrivateKeyParameters;
import org.junit.jupiter.api.Test;

class DerivedKeysTest {
    private static final Identity KNOWN =
            new Identity(new Ed25519PrivateKeyParameters(new byte[32]), new X25519PrivateKeyParameters(new byte[32]));

    /** Hosts have pinned this, so a change in how it is made would lock every one of them out. */
    @Test
    void certificateFollowsFromTheIdentityAlone() {
        assertThat(new TlsIdentity(KNOWN).fingerprint().hex())
                .isEqualTo("9e306b8497267e4828695fcb9ba5094d60d5a6f3e124782b76669256bbb9082d");
        assertThat(new TlsIdentity(Identity.generate()).fingerprint())
                .isNotEqualTo(new TlsIdentity(KNOWN).fingerprint());
    }

    @Test
    void certificateIsSelfSignedAndMatchesItsKey() throws GeneralSecurityException {
        TlsIdentity tls = new TlsIdentity(Identity.generate());
        tls.certificate().verify(tls.certificate().getPublicKey());

        var signer = java.security.Signature.getInstance("SHA256withECDSA");
        signer.initSign(tls.key());
        byte[] signature = signer.sign();
        signer.initVerify(tls.certificate());
        assertThat(signer.verify(signature)).isTrue();
    }

    @Test
    void tagHoldsOnlyForItsIdentityPurposeAndStatement() {
        byte[] tag = new Authenticator(KNOWN, "one").tag(Statement.of("a"));

        new Authenticator(KNOWN, "one").verify(Statement.of("a"), tag);
        assertThatThrownBy(() -> new Authenticator(KNOWN, "one").verify(Statement.of("b"), tag))
                .isInstanceOf(CryptoException.class);
        assertThatThrownBy(() -> new Authenticator(KNOWN, "two").verify(Statement.of("a"), tag))
                .isInstanceOf(CryptoException.class);
        assertThatThrownBy(() -> new Authenticator(Identity.generate(), "one").verify(Statement.of("a"), tag))
                .isInstanceOf(CryptoException.class);
        assertThatThrownBy(() -> new Authenticator(KNOWN, "one").verify(Statement.of("a"), new byte[0]))
                .isInstanceOf(CryptoException.class);
    }
}
