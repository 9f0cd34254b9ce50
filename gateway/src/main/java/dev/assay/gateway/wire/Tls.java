package dev.assay.gateway.wire;

import dev.assay.crypto.Sha256;
import dev.assay.crypto.TlsIdentity;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.util.FingerprintTrustManagerFactory;
import io.grpc.netty.shaded.io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.UncheckedIOException;
import javax.net.ssl.SSLException;

/** TLS 1.3 in which each side shows the certificate of its identity, and is known by that certificate's fingerprint. */
public final class Tls {
    private Tls() {}

    /** Takes any client that holds its certificate's key. Who that is, each call settles. */
    public static SslContext server(TlsIdentity own) {
        return build(SslContextBuilder.forServer(own.key(), own.certificate())
                .clientAuth(ClientAuth.REQUIRE)
                .trustManager(InsecureTrustManagerFactory.INSTANCE));
    }

    /** Takes the one certificate, whatever name the gateway was called by. */
    public static SslContext client(TlsIdentity own, Sha256 gateway) {
        var pinned = FingerprintTrustManagerFactory.builder("SHA-256").fingerprints(gateway.hex());
        return build(SslContextBuilder.forClient()
                .keyManager(own.key(), own.certificate())
                .trustManager(pinned.build()));
    }

    private static SslContext build(SslContextBuilder builder) {
        try {
            return GrpcSslContexts.configure(builder).protocols("TLSv1.3").build();
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
