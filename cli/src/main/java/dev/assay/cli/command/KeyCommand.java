package dev.assay.cli.command;

import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.client.home.Home;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay key}. */
@Command(name = "key", description = "Print the owner's fingerprint, for an auditor to pin.", footer = "assay key")
public final class KeyCommand implements Callable<Integer> {
    @Mixin
    private Output output = new Output();

    private record Key(Sha256 fingerprint, PublicIdentity keys) {}

    @Override
    public Integer call() throws IOException {
        PublicIdentity owner = Home.fromEnvironment().owner().publicIdentity();
        output.show(
                new Key(owner.fingerprint(), owner),
                () -> Console.print(owner.fingerprint().hex()));
        return 0;
    }
}
