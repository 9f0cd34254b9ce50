package dev.assay.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.BlobRef;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The ways in which a node can fail, played by a script. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KuboStoreTest {
    private static final byte[] BYTES = "abcdef".getBytes(US_ASCII);
    private static final BlobRef BLOB = new BlobRef("b".repeat(59), BYTES.length, Sha256.of(BYTES));
    private static final String STREAM = "HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n";
    private static final String HALF = STREAM + "3\r\nabc\r\n";
    private static final String WHOLE = HALF + "3\r\ndef\r\n0\r\n\r\n";
    private static final String PART_MISSING = HALF + "0\r\nX-Stream-Error: failed to fetch all nodes\r\n\r\n";

    private ServerSocket server;
    private Thread node;

    @BeforeEach
    void listen() throws IOException {
        server = new ServerSocket();
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    @AfterEach
    void close() throws IOException {
        server.close();
        if (node != null) {
            node.interrupt();
        }
    }

    static Stream<String> outages() {
        return Stream.of(
                "",
                HALF,
                STREAM + "6\r\nabc",
                HALF + "0\r\nX-Stream-Error: context canceled\r\n\r\n",
                error("read blocks/AB: input/output error"),
                "HTTP/1.1 500 Oops\r\nConnection: close\r\n\r\nnot Kubo",
                "HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n",
                "not HTTP\r\n\r\n");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("outages")
    void troubleOfTheNodesOwnNeverMakesABlobBad(String reply) {
        play(send(reply), send(reply), send(reply));
        assertThatThrownBy(() -> store().get(BLOB)).isInstanceOf(StoreUnavailableException.class);
        assertThatThrownBy(() -> store().has(BLOB)).isInstanceOf(StoreUnavailableException.class);
        assertThatThrownBy(() -> store().put(BYTES)).isInstanceOf(StoreUnavailableException.class);
    }

    @Test
    void repeatedErrorInMidStreamMakesABlobBad() {
        play(send(PART_MISSING), send(PART_MISSING));
        assertThatThrownBy(() -> store().get(BLOB))
                .isInstanceOf(BadBlobException.class)
                .hasMessageContaining("failed to fetch all nodes");
    }

    @Test
    void lastWordsOfANodeThatShutsDownAreAnOutage() {
        play(send(PART_MISSING));
        assertThatThrownBy(() -> store().get(BLOB)).isInstanceOf(StoreUnavailableException.class);
    }

    @Test
    void passingErrorIsOvercome() {
        play(send(error("a hiccup")), send(WHOLE));
        assertThat(store().get(BLOB)).isEqualTo(BYTES);
    }

    @Test
    void endlessBlobIsBadWithoutBeingReadThrough() {
        play(output -> {
            send(HALF).to(output);
            while (true) {
                send("3\r\ndef\r\n").to(output);
            }
        });
        assertThatThrownBy(() -> store(Duration.ofHours(1)).get(BLOB))
                .isInstanceOf(BadBlobException.class)
                .hasMessageContaining("longer");
    }

    @Test
    void stallInTheBodyIsAnOutage() {
        play(output -> {
            send(HALF).to(output);
            Thread.sleep(Long.MAX_VALUE);
        });
        assertTimesOut(() -> store(Duration.ofMillis(300)).get(BLOB));
    }

    @Test
    void trickleDoesNotPutOffTheDeadline() {
        play(output -> {
            send(STREAM).to(output);
            while (true) {
                send("1\r\na\r\n").to(output);
                Thread.sleep(20);
            }
        });
        assertTimesOut(() -> store(Duration.ofMillis(300)).get(new BlobRef(BLOB.id(), 100_000, BLOB.sha256())));
    }

    @Test
    void nodeThatNeverAnswersIsAnOutage() {
        BlobStore store = store(Duration.ofMillis(100));
        assertTimesOut(() -> store.get(BLOB));
        assertTimesOut(() -> store.has(BLOB));
        assertTimesOut(() -> store.put(new byte[500_000]));
    }

    private static void assertTimesOut(Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("did not answer within");
    }

    private BlobStore store() {
        return store(Duration.ofMinutes(1));
    }

    private BlobStore store(Duration patience) {
        return new KuboStore(URI.create("http://127.0.0.1:" + server.getLocalPort()), new TransferTimeout(patience));
    }

    private static String error(String message) {
        return "HTTP/1.1 500 Internal Server Error\r\nConnection: close\r\n\r\n{\"Message\":\"" + message
                + "\",\"Code\":0,\"Type\":\"error\"}";
    }

    private static Answer send(String text) {
        return output -> output.write(text.getBytes(US_ASCII));
    }

    /** Gives each answer on a connection of its own, and then stops listening. */
    private void play(Answer... answers) {
        ServerSocket listener = server;
        node = new Thread(() -> {
            try (listener) {
                for (Answer answer : answers) {
                    try (Socket connection = listener.accept()) {
                        skipHeaders(connection);
                        answer.to(connection.getOutputStream());
                    }
                }
            } catch (IOException | InterruptedException e) {
                // The client has hung up, or the test is over.
            }
        });
        node.start();
    }

    private static void skipHeaders(Socket connection) throws IOException {
        BufferedReader request = new BufferedReader(new InputStreamReader(connection.getInputStream(), US_ASCII));
        String line;
        do {
            line = request.readLine();
        } while (line != null && !line.isEmpty());
    }

    private interface Answer {
        void to(OutputStream output) throws IOException, InterruptedException;
    }
}
