package dev.assay.cli.command;

import static java.util.Objects.requireNonNull;

import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.workflow.message.HostName;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code assay revoke}. */
@Command(
        name = "revoke",
        description = {"Shut a host out, or void its invitation.", "Its work goes to other hosts."},
        footer = "assay revoke lab-1")
public final class RevokeCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The host's name.")
    private @Nullable HostName name;

    @Mixin
    private Output output = new Output();

    private record Revoked(HostName name, boolean hadJoined) {}

    @Override
    public Integer call() throws IOException {
        HostName host = requireNonNull(name);
        try (CommandConnection access = CommandConnection.existing()) {
            // First, so that a host that is joining at this moment cannot slip through.
            access.hosts().revoke(host, Instant.now());
            boolean joined = access.hosts().standing(host).isPresent();
            output.show(
                    new Revoked(host, joined),
                    () -> Console.print(
                            joined
                                    ? host + " is revoked. 'assay invite " + host + "' lets it in again."
                                    : "No host has joined as " + host
                                            + " ('assay hosts' lists them). Any invitation under that name is now void."));
        }
        return 0;
    }
}
