package dev.assay.cli.command;

import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.Access;
import dev.assay.cli.cluster.ClusterShape;
import dev.assay.cli.cluster.Home;
import dev.assay.cli.job.CheckedJob;
import dev.assay.cli.job.JobOptions;
import dev.assay.cli.terminal.Console;
import dev.assay.cli.terminal.Output;
import dev.assay.orchestration.job.Forecast;
import dev.assay.orchestration.job.JobEstimate;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.status.Effort;
import io.temporal.client.WorkflowOptions;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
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
                Access access = Access.starting(
                        home,
                        Math.max(
                                ClusterShape.DEFAULT_HOSTS,
                                checked.spec().hosts().min()))) {
            WorkflowOptions options = WorkflowOptions.newBuilder()
                    .setWorkflowId(JobEstimate.ID_PREFIX + UUID.randomUUID())
                    .setTaskQueue(Queues.COORDINATOR)
                    .setStaticSummary(
                            "Estimates " + Markdown.code(checked.spec().name()))
                    .build();
            Forecast forecast = access.client()
                    .newWorkflowStub(JobEstimate.class, options)
                    .run(checked.pack(access.vault(), access.jobs()));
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
