package dev.assay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.KeyFile;
import dev.assay.executor.Numerics;
import dev.assay.gateway.wire.Addresses;
import dev.assay.gateway.wire.Invitation;
import dev.assay.host.Host;
import dev.assay.host.HostSettings;
import dev.assay.host.Policy;
import dev.assay.workflow.message.HostName;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Many real hosts in one process, each with its own key, folder, workers and connection to the gateway. */
public final class IdleHosts {
    private static final int IN_A_PROCESS = 250;

    private IdleHosts() {}

    /** Takes the home, the gateway and the hosts' names. It says when they are present, and ends with its input. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        for (String name : List.of(arguments).subList(2, arguments.length)) {
            join(Path.of(arguments[0]), arguments[1], name, new IdleExecutor());
        }
        System.out.println("present");
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    /** Starts the hosts with the numbers of this range, and returns once they are present. They end with this process. */
    static void start(BenchCluster cluster, int from, int to) throws IOException {
        List<Process> started = new ArrayList<>();
        for (List<String> names : Lists.partition(
                IntStream.range(from, to).mapToObj(number -> "host-" + number).toList(), IN_A_PROCESS)) {
            started.add(start(cluster, names));
        }
        for (Process hosts : started) {
            if (hosts.inputReader(UTF_8).readLine() == null) {
                throw new IOException("the hosts did not start");
            }
        }
    }

    private static Process start(BenchCluster cluster, List<String> names) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dkeystore.pkcs12.keyPbeIterationCount=1",
                "-cp",
                System.getProperty("java.class.path"),
                IdleHosts.class.getName(),
                cluster.assay.home().toString(),
                cluster.address("gateway")));
        command.addAll(names);
        Process hosts = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(hosts::destroyForcibly));
        return hosts;
    }

    /** Runs a host in this process. */
    static void join(Path home, String gateway, String name, IdleExecutor executor)
            throws IOException, InterruptedException {
        Invitation invitation = Invitation.sign(
                KeyFile.load(home.resolve("owner.key")),
                new Invitation.Terms(new HostName(name), false, System.currentTimeMillis(), Long.MAX_VALUE),
                Addresses.parse(gateway));
        Host host = new Host(
                new HostSettings(
                        new HostName(name),
                        home.resolve("hosts").resolve(name),
                        Addresses.parse(gateway),
                        invitation.certificate(),
                        false,
                        null,
                        Policy.DEFAULT,
                        null,
                        Map.of()),
                new Engines(List.of(executor), Numerics.DEFAULT));
        while (!starts(host, invitation)) {
            Thread.sleep(1_000);
        }
        while (!host.isPresent()) {
            Thread.sleep(20);
        }
    }

    /** The gateway lets only so many new keys call from one address in a second. */
    private static boolean starts(Host host, Invitation invitation) throws IOException {
        try {
            host.start(invitation);
            return true;
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() != Status.Code.RESOURCE_EXHAUSTED) {
                throw e;
            }
            return false;
        }
    }
}
