package dev.assay.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.Sha256;
import dev.assay.temporal.local.Daemon;
import dev.assay.temporal.local.KuboNode;
import dev.assay.temporal.local.Ports;
import dev.assay.temporal.local.ProgramCommand;
import dev.assay.temporal.testing.Daemons;
import dev.assay.temporal.testing.RealPrograms;
import dev.assay.workflow.blob.BlobRef;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class KuboStoreIT extends BlobStoreContract {
    @TempDir
    static Path folder;

    private static Daemons daemons;
    private static int port;
    private static ProgramCommand launch;
    private static Daemon node;

    @BeforeAll
    static void choosePort() {
        daemons = new Daemons(folder);
        port = Ports.preferred(0);
    }

    @BeforeEach
    void startUnlessRunning() throws IOException {
        if (node == null || !node.alive()) {
            launch = KuboNode.prepare(RealPrograms.ipfs(), folder, port);
            node = daemons.start(launch, () -> KuboNode.isReady(port));
        }
    }

    @AfterAll
    static void kill() {
        daemons.close();
    }

    @Override
    BlobStore open() {
        return new KuboStore(URI.create("http://127.0.0.1:" + port));
    }

    @Override
    String absentId() {
        return "bafkreiey5jxe6ilpf62lnh77tm5ejbbmhbugzjuf6p2v3remlu73ced34q";
    }

    @Test
    void idIsTheUsualCidAndOutlivesACollection() throws Exception {
        BlobRef blob = open().put("hello world".getBytes(UTF_8));
        ipfs("repo", "gc");
        assertThat(blob.id()).isEqualTo("bafkreifzjut3te2nhyekklss27nh3k72ysco7y32koao5eei66wof36n5e");
        assertThat(open().get(blob)).asString(UTF_8).isEqualTo("hello world");
    }

    @Test
    void directoryIsBad() throws Exception {
        Path directory = Files.createDirectory(folder.resolve("directory"));
        String id = ipfs("add", "--quieter", "--cid-version=1", "--recursive", directory.toString());
        assertThatThrownBy(() -> open().get(new BlobRef(id, 0, Sha256.of(new byte[0]))))
                .isInstanceOf(BadBlobException.class)
                .hasMessageContaining("directory");
    }

    @Test
    void blobThatLacksALaterPartIsBadUntilItIsPutAgain() throws Exception {
        BlobStore store = open();
        byte[] bytes = randomBytes(3_000_001);
        BlobRef blob = store.put(bytes);
        List<String> parts = ipfs("refs", blob.id()).lines().toList();
        ipfs("pin", "rm", blob.id());
        ipfs("block", "rm", parts.get(parts.size() - 1));

        assertThatThrownBy(() -> store.get(blob)).isInstanceOf(BadBlobException.class);
        assertThat(store.get(store.put(bytes))).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "TERM"})
    void nodeThatEndsAmidReadsIsAnOutageAndLosesNothing(String signal) throws Exception {
        BlobStore store = open();
        byte[] bytes = randomBytes(20_000_000);
        BlobRef blob = store.put(bytes);
        CountDownLatch reading = new CountDownLatch(1);
        CompletableFuture<Void> reads = CompletableFuture.runAsync(() -> {
            while (true) {
                store.get(blob);
                reading.countDown();
            }
        });
        reading.await();

        Daemons.signal(node, signal);

        assertThatThrownBy(reads::join).hasCauseInstanceOf(StoreUnavailableException.class);
        node.stop(Duration.ZERO);
        assertThatThrownBy(() -> store.put(bytes)).isInstanceOf(StoreUnavailableException.class);
        assertThatThrownBy(() -> store.has(blob)).isInstanceOf(StoreUnavailableException.class);
        startUnlessRunning();
        assertThat(store.get(blob)).isEqualTo(bytes);
    }

    private static String ipfs(String... arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(launch.command().get(0));
        builder.command().addAll(List.of(arguments));
        builder.environment().putAll(launch.environment());
        Process process = builder.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
