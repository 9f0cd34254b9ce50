package dev.assay.gateway.wire;

import dev.assay.crypto.Sha256;
import dev.assay.crypto.TlsIdentity;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** TLS 1.3 in which each side shows the certificate of its identity, and is known by that certificate's fingerprint. */
public final class Tls {
    private Tls() {}

    /** Takes any client that holds its certificate's key. Who that is, each call settles. */
    public static SslContext server(TlsIdentity own) {
        return build(SslContextBuilder.forServer(own.key(), own.certificate())
                .clientAuth(ClientAuth.REQUIRE)
                .trustManager(new Pinned(null)));
    }

    public static SslContext client(TlsIdentity own, Sha256 gateway) {
        return build(SslContextBuilder.forClient()
                .keyManager(own.key(), own.certificate())
                .trustManager(new Pinned(gateway)));
    }

    private static SslContext build(SslContextBuilder builder) {
        try {
            return GrpcSslContexts.configure(builder).protocols("TLSv1.3").build();
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An extended manager takes the place of the check of names too, which a pinned certificate has no use for. */
    private static final class Pinned extends X509ExtendedTrustManager {
        private final @Nullable Sha256 server;

        Pinned(@Nullable Sha256 server) {
            this.server = server;
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            if (!TlsIdentity.fingerprint(chain[0]).equals(server)) {
                throw new CertificateException("the certificate is not the pinned one");
            }
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            checkServerTrusted(chain, type);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            checkServerTrusted(chain, type);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
