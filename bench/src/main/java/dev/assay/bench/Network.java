package dev.assay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Network namespaces for an owner and some hosts. Each host has one link, to the owner, and none has another route. */
public final class Network implements Closeable {
    public static final String OWNER = "owner";
    /** From the range that is set aside for documentation. */
    public static final String OWNERS_ADDRESS = "192.0.2.1";

    private static final AtomicInteger NETWORKS = new AtomicInteger();

    private final String prefix = "assay-" + ProcessHandle.current().pid() + "-" + NETWORKS.incrementAndGet() + "-";
    private final List<Process> links = new ArrayList<>();
    private final List<String> made = new ArrayList<>();

    /** Whether this machine has {@code ip}, and this user the right to make network namespaces. */
    public static boolean isPossible() throws IOException, InterruptedException {
        return Command.run(new ProcessBuilder(
                                "sh",
                                "-c",
                                "ip netns add \"$0\" && ip netns delete \"$0\"",
                                "assay-probe-" + UUID.randomUUID()))
                        .status()
                == 0;
    }

    public Network(String... hosts) throws IOException, InterruptedException {
        add(OWNER);
        // The rule for local addresses would come before any that cuts a port.
        ip(OWNER, "rule add preference 10 lookup local");
        ip(OWNER, "rule delete preference 0");
        ip(OWNER, "link add bridge0 type bridge");
        ip(OWNER, "address add " + OWNERS_ADDRESS + "/24 dev bridge0");
        ip(OWNER, "link set bridge0 up");
        for (String host : hosts) {
            add(host);
            ip(OWNER, "link add name " + host + " type veth peer name uplink netns " + prefix + host);
            ip(OWNER, "link set dev " + host + " master bridge0 up");
            ip(host, "address add 192.0.2." + made.size() + "/24 dev uplink");
            ip(host, "link set uplink up");
        }
    }

    /** The same program, on that machine. */
    public ProcessBuilder on(String machine, ProcessBuilder program) {
        return program.command(
                Stream.concat(Stream.of("ip", "netns", "exec", prefix + machine), program.command().stream())
                        .toList());
    }

    /** Drops the host's packets in silence, as a failed link far from both ends does. */
    public void cut(String host) throws IOException, InterruptedException {
        ip(OWNER, "link set dev " + host + " nomaster");
    }

    public void mend(String host) throws IOException, InterruptedException {
        ip(OWNER, "link set dev " + host + " master bridge0");
    }

    /** Drops what is sent to one of the owner's servers, or lets it through again. */
    void block(int port, boolean blocked) throws IOException, InterruptedException {
        ip(OWNER, "rule " + (blocked ? "add" : "delete") + " preference 5 dport " + port + " blackhole");
    }

    /** Adds a host whose link has this rate each way, and this round trip. */
    void addOnThinLink(String host, Path checkout, int megabits, int millis) throws IOException, InterruptedException {
        add(host);
        String address = "198.51.100." + made.size();
        Process link = on(
                        OWNER,
                        new ProcessBuilder(
                                "python3",
                                checkout.resolve("bench/thin_link.py").toString(),
                                Integer.toString(megabits),
                                Integer.toString(millis),
                                host,
                                "uplink"))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        links.add(link);
        if (link.inputReader(UTF_8).readLine() == null) {
            throw new IOException("cannot make a TUN device");
        }
        ip(OWNER, "link set uplink netns " + prefix + host);
        ip(host, "address add " + address + " peer " + OWNERS_ADDRESS + " dev uplink");
        ip(host, "link set uplink up");
        ip(OWNER, "link set dev " + host + " up");
        ip(OWNER, "route add " + address + " dev " + host + " src " + OWNERS_ADDRESS);
    }

    private void add(String machine) throws IOException, InterruptedException {
        run(new ProcessBuilder("ip", "netns", "add", prefix + machine));
        made.add(machine);
        ip(machine, "link set lo up");
    }

    private void ip(String machine, String words) throws IOException, InterruptedException {
        run(new ProcessBuilder(("ip -netns " + prefix + machine + " " + words).split(" ")));
    }

    private static void run(ProcessBuilder program) throws IOException, InterruptedException {
        Command.Outcome outcome = Command.run(program);
        if (outcome.status() != 0) {
            throw new IOException(program.command() + " failed: " + outcome.err());
        }
    }

    @Override
    public void close() throws IOException {
        links.forEach(Process::destroyForcibly);
        try {
            for (String machine : made) {
                run(new ProcessBuilder("ip", "netns", "delete", prefix + machine));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        made.clear();
    }
}
