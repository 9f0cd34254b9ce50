package dev.assay.temporal.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A private Kubo node: no part in the public network, no gateway, no telemetry, and its RPC API on loopback. */
public final class KuboNode {
    private static final Duration SETUP_LIMIT = Duration.ofMinutes(2);
    private static final int ANSWER_MILLISECONDS = 2000;
    private static final String NO_LISTENERS = "{\"API\": [], \"Gateway\": [], \"Swarm\": []}";

    private KuboNode() {}

    /** Makes the repository {@code kubo} in the state folder unless it is there, and says how to start its daemon. */
    public static ProgramCommand prepare(Path program, Path stateFolder, int port) throws IOException {
        Path repository = stateFolder.toAbsolutePath().resolve("kubo");
        // A damaged repository may still hold blobs, so it is never replaced.
        AtomicFolder.create(repository, Files::exists, draft -> {
            run(ipfs(program, draft, "init", "--empty-repo", "--profile", "test,autoconf-off"));
            run(ipfs(program, draft, "config", "--json", "Addresses", NO_LISTENERS));
        });
        // The port is an argument and no part of the repository, so that it can change from one start to the next.
        return ipfs(program, repository, "daemon", "--offline", "--api", "/ip4/" + Ports.LOOPBACK + "/tcp/" + port);
    }

    /** The same, for a node that takes connections from peers at this IP address. It looks for none itself. */
    public static ProgramCommand prepareForPeers(Path program, Path stateFolder, int port, HostAndPort swarm)
            throws IOException {
        ProgramCommand offline = prepare(program, stateFolder, port);
        Path repository = stateFolder.toAbsolutePath().resolve("kubo");
        String listening =
                (swarm.getHost().contains(":") ? "/ip6/" : "/ip4/") + swarm.getHost() + "/tcp/" + swarm.getPort();
        // The file that a killed daemon leaves would send these commands to its port.
        Files.deleteIfExists(repository.resolve("api"));
        run(ipfs(program, repository, "config", "--json", "Addresses.Swarm", "[\"" + listening + "\"]"));
        // Otherwise it would not ask a host for an upload unless that host had sent it something before.
        run(ipfs(program, repository, "config", "--json", "Internal.Bitswap.BroadcastControl.Enable", "false"));
        return new ProgramCommand(
                offline.command().stream()
                        .map(word -> word.equals("--offline") ? "--routing=none" : word)
                        .toList(),
                offline.environment());
    }

    /** Whether a Kubo answers on this port of loopback. */
    public static boolean isReady(int port) {
        try {
            URI version = URI.create("http://" + Ports.LOOPBACK + ":" + port + "/api/v0/version");
            HttpURLConnection connection = (HttpURLConnection) version.toURL().openConnection(Proxy.NO_PROXY);
            connection.setRequestMethod("POST");
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(ANSWER_MILLISECONDS);
            connection.setReadTimeout(ANSWER_MILLISECONDS);
            try (InputStream reply = connection.getInputStream()) {
                return new String(reply.readNBytes(1024), UTF_8).contains("\"Repo\"");
            } finally {
                connection.disconnect();
            }
        } catch (IOException notYet) {
            return false;
        }
    }

    private static void run(ProgramCommand launch) throws IOException {
        SetupCommand.run(launch.toProcessBuilder(), SETUP_LIMIT);
    }

    private static ProgramCommand ipfs(Path program, Path repository, String... arguments) {
        List<String> command = Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                .toList();
        // Every blob passes through buffers of its own size, so Go's collector runs far too often by default.
        return new ProgramCommand(
                command,
                Map.of(
                        "IPFS_PATH",
                        repository.toString(),
                        "IPFS_TELEMETRY",
                        "off",
                        "OTEL_TRACES_EXPORTER",
                        "none",
                        "GOGC",
                        "400"));
    }
}
