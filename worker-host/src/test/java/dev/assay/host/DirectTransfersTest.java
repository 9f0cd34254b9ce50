package dev.assay.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.crypto.Sha256;
import dev.assay.store.DirectAccess;
import dev.assay.workflow.blob.BlobRef;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class DirectTransfersTest {
    private final DirectTransfers transfers = new DirectTransfers(Duration.ofMillis(200));

    /** The system accepts connections for it, and nothing ever answers. */
    @AutoClose
    private final ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());

    DirectTransfersTest() throws IOException {}

    @Test
    void downloadFromASilentStoreIsLeftToTheGateway() throws InterruptedException {
        ByteBuffer bytes = ByteBuffer.allocate(3);

        transfers.fetch(this::pass, bytes);

        assertThat(bytes.position()).isZero();
        assertThat(transfers.isWorthTrying()).isFalse();
    }

    @Test
    void uploadToASilentStoreIsLeftToTheGateway() throws InterruptedException {
        assertThat(transfers.upload(pass(), ByteBuffer.allocate(3))).isFalse();
        assertThat(transfers.isWorthTrying()).isFalse();
    }

    private DirectAccess.Pass pass() {
        Sha256 hash = Sha256.of(new byte[3]);
        return new DirectAccess.Pass(
                new BlobRef(hash.hex(), 3, hash), URI.create("http://127.0.0.1:" + silent.getLocalPort()), Map.of());
    }
}
