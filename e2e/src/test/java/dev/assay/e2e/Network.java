package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.bench.Command;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Network namespaces for an owner and some hosts. Each host has one link, to the owner, and none has another route. */
final class Network implements AutoCloseable {
    static final String OWNER = "owner";
    /** From the range that is set aside for documentation. */
    static final String OWNERS_ADDRESS = "192.0.2.1";

    private final String prefix = "assay-" + ProcessHandle.current().pid() + "-";
    private final List<String> made = new ArrayList<>();

    /** Skips the test where namespaces may not be made. */
    Network(String... hosts) throws IOException, InterruptedException {
        Command.Outcome probe = Command.run(
                new ProcessBuilder("sh", "-c", "ip netns add \"$0\" && ip netns delete \"$0\"", prefix + "probe"));
        if (probe.status() != 0) {
            String why = "Skipping a test: it takes `ip` and the right to make network namespaces. " + probe.err();
            System.err.println(why);
            Assumptions.abort(why);
        }
        add(OWNER);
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
    ProcessBuilder on(String machine, ProcessBuilder program) {
        return program.command(
                Stream.concat(Stream.of("ip", "netns", "exec", prefix + machine), program.command().stream())
                        .toList());
    }

    /** Drops the host's packets in silence, as a failed link far from both ends does. */
    void cut(String host) throws IOException, InterruptedException {
        ip(OWNER, "link set dev " + host + " nomaster");
    }

    void mend(String host) throws IOException, InterruptedException {
        ip(OWNER, "link set dev " + host + " master bridge0");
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
        assertThat(outcome.status())
                .as(program.command() + ": " + outcome.err())
                .isZero();
    }

    @Override
    public void close() throws IOException, InterruptedException {
        for (String machine : made) {
            run(new ProcessBuilder("ip", "netns", "delete", prefix + machine));
        }
    }
}
