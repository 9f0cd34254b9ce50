package dev.assay.temporal.local;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Chooses ports on loopback. Nothing holds a port between the choice and its use. */
public final class Ports {
    static final String LOOPBACK = "127.0.0.1";

    // Below the ports that systems give to sockets that ask for none, any of which could take one before its server
    // does.
    private static final int FIRST = 10_000;
    private static final int END = 32_768;

    /** Counts on from a random place, so that no process chooses a port twice, and two hardly ever choose the same. */
    private static final AtomicInteger NEXT = new AtomicInteger(new Random().nextInt(END - FIRST));

    private Ports() {}

    /** That port if a server could listen on it now, or else a free one. Zero asks for any free port. */
    public static int preferred(int port) {
        IntStream others = IntStream.generate(() -> FIRST + NEXT.getAndIncrement() % (END - FIRST))
                .limit(END - FIRST);
        return IntStream.concat(IntStream.of(port), others)
                .filter(candidate -> candidate != 0 && isFree(candidate))
                .findFirst()
                .orElseThrow(() -> new UncheckedIOException(new BindException("no port is free on " + LOOPBACK)));
    }

    @SuppressWarnings("AddressSelection") // A literal is one address, and the other programs are given the same one.
    static InetSocketAddress onLoopback(int port) {
        return new InetSocketAddress(LOOPBACK, port);
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            // As the servers do, so that the closed connections of a killed one do not count.
            socket.setReuseAddress(true);
            socket.bind(onLoopback(port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
