package dev.assay.cli.command;

import dev.assay.cli.cluster.Access;
import dev.assay.cli.job.Jobs;
import dev.assay.cli.terminal.Output;
import dev.assay.workflow.archive.JobEntry;
import picocli.CommandLine.Command;

/** {@code assay status}. */
@Command(name = "status", description = "Show one job as it stands.", footer = "assay status digits-1 --json")
public final class StatusCommand extends JobCommand {
    @Override
    int call(Access access, JobEntry job, Output output) {
        return show(access, Jobs.status(access, job), output);
    }
}
