package dev.assay.cli.cluster;

import com.google.common.net.HostAndPort;
import dev.assay.client.console.Console;
import dev.assay.client.home.Home;
import dev.assay.crypto.Identity;
import dev.assay.crypto.TlsIdentity;
import dev.assay.gateway.wire.Addresses;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.gateway.wire.Refusal;
import dev.assay.temporal.local.Ports;
import dev.assay.workflow.message.HostName;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Where a home's gateway listens. It is kept in {@code gateway.json}, because hosts that have joined go on calling it.
 *
 * @param chosen whether the user named it; if not, a port that another program has taken is replaced
 */
public record GatewayAddress(int version, String address, boolean chosen) implements Home.Versioned {
    private static final int VERSION = 1;
    private static final String FILE = "gateway.json";
    private static final GatewayAddress DEFAULT = new GatewayAddress(VERSION, "127.0.0.1:7243", false);

    public GatewayAddress {
        var unusedUnlessMalformed = Addresses.parse(address);
    }

    public static GatewayAddress of(Home home) throws IOException {
        return home.read(FILE, GatewayAddress.class, VERSION, "Give --gateway again, or remove the file.")
                .orElse(DEFAULT);
    }

    /**
     * Decides where to listen, and remembers it.
     *
     * @param inUse whether this home's processes are serving or calling the remembered address
     */
    public static GatewayAddress settle(Home home, @Nullable HostAndPort asked, boolean inUse) throws IOException {
        GatewayAddress settled = asked == null ? of(home) : new GatewayAddress(VERSION, asked.toString(), true);
        int port = settled.listening().getPort();
        if (!settled.chosen
                && !inUse
                && (Ports.preferred(port) == port || !isOwners(settled.reachable(), home.owner()))) {
            settled = new GatewayAddress(VERSION, "127.0.0.1:" + new PortClaims(home).claim(port), false);
        }
        home.write(FILE, settled);
        return settled;
    }

    /** Whether one of this owner's coordinators answers there. Only its gateway gets as far as to refuse a stranger. */
    public static boolean isOwners(HostAndPort address, Identity owner) {
        try (var probe = new GatewayLink(
                address, new TlsIdentity(owner).fingerprint(), new HostName("probe"), Identity.generate())) {
            var unused = probe.greet();
            return true;
        } catch (StatusRuntimeException e) {
            return Refusal.in(e.getTrailers()).isPresent();
        }
    }

    /** How a process on this machine reaches a server that listens there. */
    public static HostAndPort reachable(HostAndPort listening) {
        return Addresses.isWildcard(listening) ? HostAndPort.fromParts("127.0.0.1", listening.getPort()) : listening;
    }

    public HostAndPort listening() {
        return Addresses.parse(address);
    }

    public HostAndPort reachable() {
        return reachable(listening());
    }

    /** The likeliest address for a host that is invited. */
    public HostAndPort fromOutside() throws SocketException {
        HostAndPort listening = listening();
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
