package dev.assay.cli.command;

import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.client.home.Home;
import dev.assay.client.packing.Cleanup;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay gc}. */
@Command(
        name = "gc",
        description = {"Free what ended jobs left in the store.", "Their models, results and histories stay."},
        footer = "assay gc --dry-run")
public final class GcCommand implements Callable<Integer> {
    @Option(names = "--dry-run", description = "Only say how much would be freed.")
    private boolean dryRun;

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() throws IOException {
        Home home = Home.fromEnvironment();
        try (CommandConnection access = CommandConnection.existing()) {
            Cleanup.Freed report = Cleanup.run(home, access.client(), access.vault(), dryRun);
            output.show(report, () -> print(report));
        }
        return 0;
    }

    private static void print(Cleanup.Freed report) {
        Console.print(
                report.blobs() == 0
                        ? "There is nothing to free."
                        : String.format(
                                Locale.ROOT,
                                "%s %.1f MB in %s.",
                                report.dryRun() ? "Would free" : "Freed",
                                (double) report.bytes() / 1e6,
                                StatusText.count(report.blobs(), "blob")));
        if (report.datasetsKept() > 0) {
            Console.print("Kept " + StatusText.count(report.datasetsKept(), "packed dataset")
                    + " for jobs that are running, or that were checked in the last day and have not started.");
        }
    }
}
