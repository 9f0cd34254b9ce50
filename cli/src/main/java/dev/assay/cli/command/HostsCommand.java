package dev.assay.cli.command;

import dev.assay.activities.registry.HostDirectory;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay hosts}. */
@Command(name = "hosts", description = "List the hosts, and what each is doing.", footer = "assay hosts --json")
public final class HostsCommand implements Callable<Integer> {
    @Mixin
    private Output output = new Output();

    private record Row(
            HostName name,
            Presence.State state,
            @Nullable String job,
            @Nullable String detail,
            @Nullable String device,
            @Nullable Sha256 profile,
            String standing,
            @Nullable String ban,
            @Nullable String lastContact) {}

    @Override
    public Integer call() throws IOException {
        try (CommandConnection access = CommandConnection.existing()) {
            HostDirectory hosts = access.hosts();
            List<Row> rows = hosts.names().stream()
                    .flatMap(name -> hosts.standing(name).map(standing -> row(standing, hosts.contact(name))).stream())
                    .toList();
            output.show(
                    rows,
                    () -> Console.table(Stream.concat(
                                    Stream.of(List.of(
                                            "NAME",
                                            "STATE",
                                            "DEVICE",
                                            "PROFILE",
                                            "STANDING",
                                            "LAST CONTACT",
                                            "DETAIL")),
                                    rows.stream().map(HostsCommand::cells))
                            .toList()));
        }
        return 0;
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
                contact.last() == null ? null : contact.last().toString());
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

    private static List<String> cells(Row row) {
        return List.of(
                row.name.value(),
                row.state.key(),
                Objects.toString(row.device, ""),
                row.profile == null ? "" : row.profile.abbreviated(),
                row.standing,
                row.lastContact == null ? "" : ago(Duration.between(Instant.parse(row.lastContact), Instant.now())),
                Stream.of(row.job, row.detail, row.ban)
                        .filter(Objects::nonNull)
                        .map(Text::harmless)
                        .collect(Collectors.joining(", ")));
    }

    private static String ago(Duration time) {
        if (time.toMinutes() < 2) {
            return Math.max(0, time.toSeconds()) + " s ago";
        }
        return time.toHours() < 2 ? time.toMinutes() + " min ago" : time.toHours() + " h ago";
    }
}
