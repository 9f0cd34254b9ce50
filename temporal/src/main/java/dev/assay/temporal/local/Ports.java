package dev.assay.temporal.local;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** Chooses ports on loopback. Nothing holds a port between the choice and its use. */
public final class Ports {
    static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    /** That port if a server could listen on it now, or else a free one. Zero asks for any free port. */
    public static int preferred(int port) {
        try {
            return bind(port);
        } catch (IOException taken) {
            try {
                return bind(0);
            } catch (IOException e) {
                throw new UncheckedIOException("no port is free on " + LOOPBACK, e);
            }
        }
    }

    @SuppressWarnings("AddressSelection") // A literal is one address, and the other programs are given the same one.
    static InetSocketAddress onLoopback(int port) {
        return new InetSocketAddress(LOOPBACK, port);
    }

    private static int bind(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket()) {
            // As the servers do, so that the closed connections of a killed one do not count.
            socket.setReuseAddress(true);
            socket.bind(onLoopback(port));
            return socket.getLocalPort();
        }
    }
}
