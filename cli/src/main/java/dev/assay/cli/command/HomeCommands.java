package dev.assay.cli.command;

import dev.assay.audit.text.StatusText;
import dev.assay.audit.text.TextTable;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.cluster.LocalCluster;
import dev.assay.cli.doctor.Doctor;
import dev.assay.cli.doctor.Finding;
import dev.assay.cli.option.NumericsOptions;
import dev.assay.cli.option.Output;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.EngineSetup;
import dev.assay.client.home.Home;
import dev.assay.client.packing.Cleanup;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that look after this machine and its home. */
public final class HomeCommands {
    private record Examined(boolean ready, List<Finding> checks) {}

    private HomeCommands() {}

    @Command(
            description = {
                "Say what is installed, what is missing and how to get it.",
                "It fails only for what stops jobs from running."
            },
            footer = {"assay doctor", "assay doctor --python venv/bin/python --device cuda"})
    static int doctor(@Mixin NumericsOptions numerics, @Mixin Output output) throws IOException {
        Home home = Home.fromEnvironment();
        EngineSetup.defaultToPythonOf(home);
        List<Finding> findings = new Doctor(home, numerics.numerics()).examine();
        boolean ready = findings.stream().noneMatch(finding -> finding.status() == Finding.Status.BROKEN);
        TextTable table = new TextTable().text("", "", "");
        findings.forEach(finding -> table.row(finding.status().key(), finding.name(), finding.detail()));
        String verdict = ready ? "Assay can run here." : "Mend what is broken, and Assay can run here.";
        output.show(new Examined(ready, findings), String.join("\n", table.lines()) + "\n" + verdict);
        return ready ? 0 : ClientException.FAILED;
    }

    @Command(
            description = {"Stop the local cluster.", "Its state stays, and running jobs go on with 'assay up'."},
            footer = "assay down")
    static void down(@Mixin Output output) throws IOException {
        boolean stopped = new LocalCluster(Home.fromEnvironment()).down();
        output.show(Map.of("stopped", stopped), stopped ? "The cluster is down." : "No cluster was up.");
    }

    @Command(
            description = {"Free what ended jobs left in the store.", "Their models, results and histories stay."},
            footer = "assay gc --dry-run")
    static void gc(
            @Option(names = "--dry-run", description = "Only say how much would be freed.") boolean dryRun,
            @Mixin Output output)
            throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            Cleanup.Freed freed = Cleanup.run(Home.fromEnvironment(), cluster.client(), cluster.vault(), dryRun);
            String amount = String.format(
                    Locale.ROOT,
                    "%.1f MB in %s.",
                    (double) freed.bytes() / 1e6,
                    StatusText.count(freed.blobs(), "blob"));
            String words =
                    freed.blobs() == 0 ? "There is nothing to free." : (dryRun ? "Would free " : "Freed ") + amount;
            if (freed.datasetsKept() > 0) {
                words += "\nKept " + StatusText.count(freed.datasetsKept(), "packed dataset")
                        + " for jobs that are running, or that were checked in the last day and have not started.";
            }
            output.show(freed, words);
        }
    }
}
