package dev.assay.cli.command;

import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.Jobs;
import dev.assay.workflow.archive.JobEntry;
import picocli.CommandLine.Command;

/** {@code assay cancel}. */
@Command(name = "cancel", description = "End a job now, and free its hosts.", footer = "assay cancel digits-1")
public final class CancelCommand extends JobCommand {
    @Override
    int call(CommandConnection access, JobEntry job, Output output) {
        if (!new JobHandle(access, job).cancel()) {
            sayEnded(job);
        }
        return show(access, Jobs.awaitEnd(access.jobs(), job).result(), output);
    }
}
