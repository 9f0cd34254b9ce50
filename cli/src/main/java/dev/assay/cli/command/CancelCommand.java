package dev.assay.cli.command;

import dev.assay.cli.cluster.Access;
import dev.assay.cli.job.Jobs;
import dev.assay.cli.terminal.Output;
import dev.assay.workflow.archive.JobEntry;
import picocli.CommandLine.Command;

/** {@code assay cancel}. */
@Command(name = "cancel", description = "End a job now, and free its hosts.", footer = "assay cancel digits-1")
public final class CancelCommand extends JobCommand {
    @Override
    int call(Access access, JobEntry job, Output output) {
        if (!Jobs.cancel(access, job)) {
            sayEnded(job);
        }
        return show(access, Jobs.awaitEnd(access.jobs(), job).result(), output);
    }
}
