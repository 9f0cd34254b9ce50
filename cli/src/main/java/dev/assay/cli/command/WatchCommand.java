package dev.assay.cli.command;

import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.workflow.archive.JobEntry;
import java.io.IOException;
import picocli.CommandLine.Command;

/** {@code assay watch}. */
@Command(name = "watch", description = "Follow a job live until it ends.", footer = "assay watch digits-1")
public final class WatchCommand extends JobCommand {
    @Override
    int call(CommandConnection access, JobEntry job, Output output) throws IOException {
        return new Outputs().deliver(access, new JobFollower(access, job).followUntilInterrupted(), output);
    }
}
