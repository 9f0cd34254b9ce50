package dev.assay.crypto;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERGeneralizedTime;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERUTCTime;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.HMacDSAKCalculator;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;

/**
 * An identity's key and self-signed certificate for TLS. Both follow from the identity alone, byte for byte, so they
 * need no file, and every coordinator of an owner shows the same certificate. Peers pin it by its fingerprint: its
 * name and dates mean nothing.
 *
 * <p>The key is on P-256, as gRPC's TLS library takes no Ed25519 certificate.
 */
public final class TlsIdentity {
    private static final X9ECParameters CURVE = CustomNamedCurves.getByOID(X9ObjectIdentifiers.prime256v1);
    private static final AlgorithmIdentifier KEY_TYPE =
            new AlgorithmIdentifier(X9ObjectIdentifiers.id_ecPublicKey, X9ObjectIdentifiers.prime256v1);
    private static final AlgorithmIdentifier SIGNATURE_TYPE =
            new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);

    private final PrivateKey key;
    private final X509Certificate certificate;

    public TlsIdentity(Identity identity) {
        // FIPS 186-5, A.2.1: extra bits, so that the reduction leaves no bias.
        BigInteger secret = new BigInteger(1, identity.derive("assay/tls/1", "", 48))
                .mod(CURVE.getN().subtract(BigInteger.ONE))
                .add(BigInteger.ONE);
        try {
            byte[] encoded =
                    new PrivateKeyInfo(KEY_TYPE, new ECPrivateKey(256, secret, KEY_TYPE.getParameters())).getEncoded();
            key = KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(encoded));
            certificate = (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(selfSigned(secret)));
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has P-256", e);
        }
    }

    /** The SHA-256 of a certificate, as {@code openssl x509 -fingerprint -sha256} gives it. */
    public static Sha256 fingerprint(Certificate certificate) {
        try {
            return Sha256.of(certificate.getEncoded());
        } catch (CertificateEncodingException e) {
            throw new CryptoException("the certificate is malformed", e);
        }
    }

    public Sha256 fingerprint() {
        return fingerprint(certificate);
    }

    public PrivateKey key() {
        return key;
    }

    public X509Certificate certificate() {
        return certificate;
    }

    private static byte[] selfSigned(BigInteger secret) throws IOException {
        byte[] publicKey =
                new FixedPointCombMultiplier().multiply(CURVE.getG(), secret).getEncoded(false);
        var fields = new V3TBSCertificateGenerator();
        fields.setSerialNumber(new ASN1Integer(1));
        fields.setIssuer(new X500Name("CN=assay"));
        fields.setSubject(new X500Name("CN=assay"));
        fields.setStartDate(new Time(new DERUTCTime("200101000000Z")));
        fields.setEndDate(new Time(new DERGeneralizedTime("99991231235959Z")));
        fields.setSignature(SIGNATURE_TYPE);
        fields.setSubjectPublicKeyInfo(new SubjectPublicKeyInfo(KEY_TYPE, publicKey));
        TBSCertificate content = fields.generateTBSCertificate();

        // The nonce of RFC 6979, so that the signature is the same each time.
        var signer =
                new DSADigestSigner(new ECDSASigner(new HMacDSAKCalculator(new SHA256Digest())), new SHA256Digest());
        signer.init(true, new ECPrivateKeyParameters(secret, new ECDomainParameters(CURVE)));
        byte[] signed = content.getEncoded(ASN1Encoding.DER);
        signer.update(signed, 0, signed.length);
        return new DERSequence(
                        new ASN1Encodable[] {content, SIGNATURE_TYPE, new DERBitString(signer.generateSignature())})
                .getEncoded(ASN1Encoding.DER);
    }
}
