package dev.assay.cli.command;

import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.job.JobHandle;
import dev.assay.workflow.archive.JobEntry;
import picocli.CommandLine.Command;

/** {@code assay status}. */
@Command(name = "status", description = "Show one job as it stands.", footer = "assay status digits-1 --json")
public final class StatusCommand extends JobCommand {
    @Override
    int call(CommandConnection access, JobEntry job, Output output) {
        return show(access, new JobHandle(access, job).status(), output);
    }
}
