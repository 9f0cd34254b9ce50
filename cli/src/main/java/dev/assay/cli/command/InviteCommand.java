package dev.assay.cli.command;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.cluster.GatewayAddress;
import dev.assay.cli.terminal.Output;
import dev.assay.cli.terminal.Quantities;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.Home;
import dev.assay.crypto.Sha256;
import dev.assay.gateway.wire.Addresses;
import dev.assay.gateway.wire.Invitation;
import dev.assay.workflow.host.HostFile;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay invite}. */
@Command(
        name = "invite",
        description = {
            "Print a one-time invitation for a host.",
            "Whoever has it can join under that name, so pass it on privately."
        },
        footer = {"assay up --gateway 0.0.0.0:7243", "assay invite lab-1 --address owner.example.org:7243"})
public final class InviteCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The host's name.")
    private @Nullable HostName name;

    @Option(
            names = "--address",
            paramLabel = "HOST:PORT",
            description = "Where that host reaches the gateway. Default: where it listens.")
    private @Nullable HostAndPort address;

    @Option(
            names = "--expires",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "How long it can be used (default: 24h).")
    private Duration lifetime = Duration.ofDays(1);

    @Option(names = "--trusted", description = "Let it be the referee of jobs on a device that the coordinator lacks.")
    private boolean trusted;

    @Mixin
    private Output output = new Output();

    private record Invited(HostName name, String invitation, String address, Sha256 certificate, String expires) {}

    @Override
    public Integer call() throws IOException {
        HostName host = requireNonNull(name);
        Home home = Home.fromEnvironment();
        try (CommandConnection access = CommandConnection.existing()) {
            HostFile file = access.hosts().file(host);
            HostStanding standing = file.standing();
            if (standing != null && !standing.revoked()) {
                throw ClientException.badInput(
                        host
                                + " has joined already, and starts again with just 'assay host'. A new machine needs a new name.");
            }
            if (standing != null) {
                Console.say(
                        host
                                + " was revoked. This lets it in again with the keys that it had; a new machine needs a new name.");
            }
            long now = System.currentTimeMillis();
            long issued = Math.max(now, Objects.requireNonNullElse(file.revokedEpochMillis(), 0L) + 1);
            var terms = new Invitation.Terms(host, trusted, issued, now + lifetime.toMillis());
            Invitation invitation =
                    Invitation.sign(access.owner(), terms, address != null ? address : usualAddress(home));
            String expires = Instant.ofEpochMilli(terms.expires())
                    .truncatedTo(ChronoUnit.SECONDS)
                    .toString();
            Console.say("On that machine, before " + expires + ", run: assay host --join INVITATION");
            output.show(
                    new Invited(host, invitation.encode(), invitation.address(), invitation.certificate(), expires),
                    () -> Console.print(invitation.encode()));
        }
        return 0;
    }

    private static HostAndPort usualAddress(Home home) throws IOException {
        HostAndPort listening = GatewayAddress.of(home).listening();
        if (Addresses.isWildcard(listening)) {
            HostAndPort guess = HostAndPort.fromParts(ownAddress(), listening.getPort());
            Console.say(
                    "The invitation names " + guess + ". If the host reaches this machine otherwise, give --address.");
            return guess;
        }
        if (listening.getHost().matches("127\\..*|localhost|::1")) {
            Console.say("The gateway listens on " + listening
                    + ", which only this machine reaches. 'assay up --gateway 0.0.0.0:" + listening.getPort()
                    + "' opens it to others.");
        }
        return listening;
    }

    private static String ownAddress() throws SocketException {
        return NetworkInterface.networkInterfaces()
                .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                .flatMap(NetworkInterface::inetAddresses)
                .filter(found ->
                        found instanceof Inet4Address && !found.isLoopbackAddress() && !found.isLinkLocalAddress())
                .map(InetAddress::getHostAddress)
                .findFirst()
                .orElse("127.0.0.1");
    }
}
