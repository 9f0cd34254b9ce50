package dev.assay.cli.command;

import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.client.home.Home;
import dev.assay.client.packing.CheckedJob;
import dev.assay.workflow.spec.JobSpec;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay check}. */
@Command(
        name = "check",
        description = {"Validate a job and pack its data.", "With --json, print the input for the Temporal CLI or UI."},
        footer = {
            "assay check job.yaml",
            "assay check job.yaml --json > input.json",
            "temporal workflow start --type TrainingJob --task-queue assay --input-file input.json"
        })
public final class CheckCommand implements Callable<Integer> {
    @Mixin
    private JobOptions job = new JobOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() throws IOException {
        Home home = Home.fromEnvironment();
        try (CheckedJob checked = job.check(home);
                CommandConnection access = CommandConnection.starting(0)) {
            JobSpec spec = checked.spec();
            output.show(
                    checked.pack(access.vault(), access.jobs()),
                    () -> Console.print(spec.name()
                            + checked.fit()
                                    .map(fit -> " is valid and its data is packed: "
                                            + StatusText.count(fit.model().parameters(), "parameter") + ", "
                                            + StatusText.count(spec.training().rounds(), "round") + " on "
                                            + StatusText.count(spec.shards(), "shard") + ".")
                                    .orElse(" is well-formed. 'assay estimate' also checks it against its sites.")));
        }
        return 0;
    }
}
