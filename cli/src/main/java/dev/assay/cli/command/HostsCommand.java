package dev.assay.cli.command;

import dev.assay.cli.cluster.Access;
import dev.assay.cli.cluster.Home;
import dev.assay.cli.terminal.Console;
import dev.assay.cli.terminal.Output;
import dev.assay.registry.HostDirectory;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay hosts}. */
@Command(name = "hosts", description = "List the hosts, and what each is doing.")
public final class HostsCommand implements Callable<Integer> {
    @Mixin
    private Output output = new Output();

    private record Row(
            HostName name,
            Presence.State state,
            @Nullable String job,
            @Nullable String numerics,
            @Nullable String ban) {}

    @Override
    public Integer call() throws IOException {
        try (Access access = Access.existing(Home.fromEnvironment())) {
            HostDirectory hosts = access.hosts();
            List<Row> rows =
                    hosts.names().stream().map(name -> row(hosts, name)).toList();
            output.show(
                    rows,
                    () -> Console.table(Stream.concat(
                                    Stream.of(List.of("NAME", "STATE", "NUMERICS", "JOB OR BAN")),
                                    rows.stream().map(HostsCommand::cells))
                            .toList()));
        }
        return 0;
    }

    private static Row row(HostDirectory hosts, HostName name) {
        String ban = hosts.standing(name).map(HostStanding::ban).orElse(null);
        Optional<Presence> presence = hosts.presence(name);
        return new Row(
                name,
                ban != null
                        ? Presence.State.BANNED
                        : presence.map(Presence::state).orElse(Presence.State.OFFLINE),
                presence.map(Presence::job).map(Text::harmless).orElse(null),
                presence.map(Presence::numerics).map(Text::harmless).orElse(null),
                ban);
    }

    private static List<String> cells(Row row) {
        return List.of(
                row.name.value(),
                row.state.key(),
                Objects.toString(row.numerics, ""),
                Text.harmless(row.ban == null ? row.job : row.ban));
    }
}
