package dev.assay.cli.command;

import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.client.home.Home;
import dev.assay.client.job.Jobs;
import dev.assay.client.packing.CheckedJob;
import dev.assay.orchestration.job.JobEstimate;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.Effort;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay estimate}. */
@Command(
        name = "estimate",
        description = {
            "Say what a job would take in work, time and credits.",
            "Nothing is trained: idle hosts each run a short probe."
        },
        footer = "assay estimate job.yaml")
public final class EstimateCommand implements Callable<Integer> {
    @Mixin
    private JobOptions job = new JobOptions();

    @Mixin
    private Output output = new Output();

    private record Estimated(Effort estimate, List<HostName> estimators) {}

    @Override
    public Integer call() throws IOException {
        Home home = Home.fromEnvironment();
        try (CheckedJob checked = job.check(home);
                CommandConnection access = CommandConnection.starting(Math.max(
                        ClusterShape.DEFAULT_HOSTS, checked.spec().hosts().min()))) {
            Forecast forecast = Jobs.estimate(access, checked);
            if (forecast.estimators().isEmpty()) {
                Console.say("No host took the offer, so the time is by the coordinator's own pace.");
            }
            output.show(
                    new Estimated(forecast.estimate(), forecast.estimators()),
                    () -> Console.print(checked.spec().name() + ": " + StatusText.effort(forecast.estimate())));
        }
        return 0;
    }
}
