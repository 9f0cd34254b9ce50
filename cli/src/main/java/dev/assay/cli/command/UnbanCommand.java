package dev.assay.cli.command;

import static java.util.Objects.requireNonNull;

import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code assay unban}. */
@Command(name = "unban", description = "Let a convicted host work in new jobs again.", footer = "assay unban lab-1")
public final class UnbanCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The host's name.")
    private @Nullable HostName name;

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() throws IOException {
        HostName host = requireNonNull(name);
        try (CommandConnection access = CommandConnection.existing()) {
            HostStanding standing = access.hosts()
                    .standing(host)
                    .orElseThrow(() ->
                            ClientException.badInput("there is no host '" + host + "'. 'assay hosts' lists them."));
            boolean banned = standing.ban() != null;
            if (banned) {
                access.hosts().unban(host);
            }
            output.show(
                    Map.of("lifted", banned),
                    () -> Console.print(host + (banned ? " is no longer banned." : " was not banned.")));
        }
        return 0;
    }
}
