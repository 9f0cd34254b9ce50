package dev.assay.cli.command;

import dev.assay.cli.cluster.Access;
import dev.assay.cli.job.Follower;
import dev.assay.cli.job.Outputs;
import dev.assay.cli.terminal.Output;
import dev.assay.workflow.archive.JobEntry;
import java.io.IOException;
import picocli.CommandLine.Command;

/** {@code assay watch}. */
@Command(name = "watch", description = "Follow a job live until it ends.", footer = "assay watch digits-1")
public final class WatchCommand extends JobCommand {
    @Override
    int call(Access access, JobEntry job, Output output) throws IOException {
        return new Outputs().deliver(access, new Follower(access, job).followUntilInterrupted(), output);
    }
}
