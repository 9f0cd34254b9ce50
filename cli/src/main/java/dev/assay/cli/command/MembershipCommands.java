package dev.assay.cli.command;

import static java.util.stream.Collectors.joining;

import com.google.common.net.HostAndPort;
import dev.assay.activities.registry.HostDirectory;
import dev.assay.audit.text.TextTable;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.cluster.GatewayAddress;
import dev.assay.cli.hosting.HostMembership;
import dev.assay.cli.option.Output;
import dev.assay.cli.option.Quantities;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.Home;
import dev.assay.crypto.Sha256;
import dev.assay.gateway.wire.Invitation;
import dev.assay.workflow.host.HostFile;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands by which the owner sees hosts, lets them in and shuts them out. */
public final class MembershipCommands {
    private static final String NAME_HELP = "The host's name.";

    private record Row(
            HostName name,
            Presence.State state,
            @Nullable String job,
            @Nullable String detail,
            @Nullable String device,
            @Nullable Sha256 profile,
            String standing,
            @Nullable String ban,
            @Nullable String lastContact,
            @Nullable Long memoryBytes) {}

    private record Invited(HostName name, String invitation, String address, Sha256 certificate, String expires) {}

    private record Revoked(HostName name, boolean hadJoined) {}

    private MembershipCommands() {}

    @Command(description = "List the hosts, and what each is doing.", footer = "assay hosts --json")
    static void hosts(@Mixin Output output) throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            HostDirectory hosts = cluster.hosts();
            List<Row> rows = hosts.names().stream()
                    .flatMap(name -> hosts.standing(name).map(standing -> row(standing, hosts.contact(name))).stream())
                    .toList();
            TextTable table = new TextTable()
                    .text("NAME", "STATE", "DEVICE", "MEMORY", "PROFILE", "STANDING", "LAST CONTACT", "DETAIL");
            for (Row row : rows) {
                String profile = row.profile == null ? "" : row.profile.abbreviated();
                String heard = row.lastContact == null ? "" : ago(Instant.parse(row.lastContact));
                String detail = Stream.of(row.job, row.detail, row.ban)
                        .filter(Objects::nonNull)
                        .map(Text::harmless)
                        .collect(joining(", "));
                String memory = row.memoryBytes == null
                        ? ""
                        : String.format(Locale.ROOT, "%.1f GiB", (double) row.memoryBytes / (1L << 30));
                table.row(row.name, row.state.key(), row.device, memory, profile, row.standing, heard, detail);
            }
            output.show(rows, table::lines);
        }
    }

    @Command(
            description = {
                "Print a one-time invitation for a host.",
                "Whoever has it can join under that name, so pass it on privately."
            },
            footer = {"assay up --gateway 0.0.0.0:7243", "assay invite lab-1 --address owner.example.org:7243"})
    static void invite(
            @Parameters(paramLabel = "NAME", description = NAME_HELP) HostName host,
            @Option(
                            names = "--address",
                            paramLabel = "HOST:PORT",
                            description = "Where that host reaches the gateway. Default: where it listens.")
                    @Nullable
                    HostAndPort address,
            @Option(
                            names = "--expires",
                            paramLabel = "TIME",
                            defaultValue = "24h",
                            converter = Quantities.Time.class,
                            description = "How long it can be used (default: 24h).")
                    Duration lifetime,
            @Option(
                            names = "--trusted",
                            description = "Let it be the referee of jobs on a device that the coordinator lacks.")
                    boolean trusted,
            @Mixin Output output)
            throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            HostFile file = cluster.hosts().file(host);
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
            Invitation invitation = Invitation.sign(
                    cluster.owner(),
                    terms,
                    address != null
                            ? address
                            : GatewayAddress.of(Home.fromEnvironment()).fromOutside());
            String expires = Instant.ofEpochMilli(terms.expires())
                    .truncatedTo(ChronoUnit.SECONDS)
                    .toString();
            Console.say(
                    standing != null && HostMembership.leave(Home.fromEnvironment(), invitation)
                            ? "It runs from this home, and joins again if 'assay up' or 'assay host --name " + host
                                    + "' starts it before " + expires + "."
                            : "On that machine, before " + expires + ", run: assay host --join INVITATION");
            String encoded = invitation.encode();
            output.show(new Invited(host, encoded, invitation.address(), invitation.certificate(), expires), encoded);
        }
    }

    @Command(
            description = {"Shut a host out, or void its invitation.", "Its work goes to other hosts."},
            footer = "assay revoke lab-1")
    static void revoke(@Parameters(paramLabel = "NAME", description = NAME_HELP) HostName host, @Mixin Output output)
            throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            // First, so that a host that is joining at this moment cannot slip through.
            cluster.hosts().revoke(host, Instant.now());
            boolean joined = cluster.hosts().standing(host).isPresent();
            output.show(
                    new Revoked(host, joined),
                    joined
                            ? host + " is revoked. 'assay invite " + host + "' lets it in again."
                            : "No host has joined as " + host
                                    + " ('assay hosts' lists them). Any invitation under that name is now void.");
        }
    }

    @Command(description = "Let a convicted host work in new jobs again.", footer = "assay unban lab-1")
    static void unban(@Parameters(paramLabel = "NAME", description = NAME_HELP) HostName host, @Mixin Output output)
            throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            boolean banned = cluster.standing(host).ban() != null;
            if (banned) {
                cluster.hosts().unban(host);
            }
            output.show(Map.of("lifted", banned), host + (banned ? " is no longer banned." : " was not banned."));
        }
    }

    private static Row row(HostStanding standing, HostDirectory.Contact contact) {
        Optional<Presence> last = Optional.ofNullable(contact.presence());
        Optional<Presence> now = contact.now(standing);
        return new Row(
                standing.identity().name(),
                contact.state(standing),
                now.map(Presence::job).map(Text::harmless).orElse(null),
                now.map(Presence::detail).map(Text::harmless).orElse(null),
                last.map(Presence::numerics).map(Text::harmless).orElse(null),
                last.map(Presence::profile).orElse(null),
                word(standing),
                standing.ban(),
                contact.last() == null ? null : contact.last().toString(),
                last.map(Presence::allowed).map(Presence.Allowed::memoryBytes).orElse(null));
    }

    private static String word(HostStanding standing) {
        if (standing.revoked()) {
            return "revoked";
        }
        if (standing.ban() != null) {
            return "banned";
        }
        return standing.enrolment().trusted() ? "trusted" : "good";
    }

    private static String ago(Instant then) {
        Duration time = Duration.between(then, Instant.now());
        if (time.toMinutes() < 2) {
            return Math.max(0, time.toSeconds()) + " s ago";
        }
        return time.toHours() < 2 ? time.toMinutes() + " min ago" : time.toHours() + " h ago";
    }
}
