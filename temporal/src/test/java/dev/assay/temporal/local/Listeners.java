package dev.assay.temporal.local;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Where a process listens, by TCP or UDP, as Linux tells it. */
final class Listeners {
    private static final String LISTENING = "0A";

    private Listeners() {}

    static List<InetSocketAddress> of(Daemon daemon) throws IOException {
        Path process = Path.of("/proc/" + daemon.pid());
        assumeTrue(Files.exists(Path.of("/proc/self")), "only Linux lists a process's sockets in /proc");
        Set<String> open = openFiles(process);
        List<InetSocketAddress> addresses = new ArrayList<>();
        for (String protocol : List.of("tcp", "tcp6", "udp", "udp6")) {
            Path table = process.resolve("net").resolve(protocol);
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] fields = line.strip().split(" +", -1);
                if (open.contains("socket:[" + fields[9] + "]")
                        && (protocol.startsWith("udp") || fields[3].equals(LISTENING))) {
                    addresses.add(parse(fields[1]));
                }
            }
        }
        return addresses;
    }

    private static Set<String> openFiles(Path process) throws IOException {
        Set<String> open = new HashSet<>();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    open.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closed) {
                    // A connection has ended since the listing.
                }
            }
        }
        return open;
    }

    private static InetSocketAddress parse(String hex) throws IOException {
        int colon = hex.indexOf(':');
        ByteBuffer address = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
        for (int word = 0; word < colon; word += 8) {
            address.putInt(Integer.parseUnsignedInt(hex.substring(word, word + 8), 16));
        }
        return new InetSocketAddress(
                InetAddress.getByAddress(address.array()), Integer.parseInt(hex.substring(colon + 1), 16));
    }
}
