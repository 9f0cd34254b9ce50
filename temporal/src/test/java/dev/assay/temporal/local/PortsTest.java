package dev.assay.temporal.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PortsTest {
    @Test
    void takenPortIsReplacedByAFreeOne() throws IOException {
        try (ServerSocket server = listen()) {
            int other = Ports.preferred(server.getLocalPort());
            assertThat(other).isNotEqualTo(server.getLocalPort());
            assertThat(Ports.preferred(other)).isEqualTo(other);
        }
    }

    @Test
    void chosenPortsDifferAndAreNoneThatTheSystemGivesToOtherSockets() {
        assertThat(IntStream.range(0, 500).map(unused -> Ports.preferred(0)))
                .doesNotHaveDuplicates()
                .allMatch(port -> port > 1024 && port < 32_768);
    }

    @Test
    void portWithOnlyClosedConnectionsIsFree() throws IOException {
        int port;
        try (ServerSocket server = listen();
                Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
            port = server.getLocalPort();
            // The side that closes first is left in TIME_WAIT.
            server.accept().close();
            assertThat(client.getInputStream().read()).isEqualTo(-1);
        }
        assertThat(Ports.preferred(port)).isEqualTo(port);
    }

    private static ServerSocket listen() throws IOException {
        ServerSocket server = new ServerSocket();
        server.bind(Ports.onLoopback(Ports.preferred(0)));
        return server;
    }
}
