package dev.assay.cli.command;

import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay result}. */
@Command(
        name = "result",
        description = "Wait for a job to end, and write its outputs.",
        footer = "assay result digits-1 --out out")
public final class ResultCommand extends JobCommand {
    @Mixin
    private Outputs outputs = new Outputs();

    @Override
    int call(CommandConnection access, JobEntry job, Output output) throws IOException {
        outputs.requireWritable();
        ArchivedJob ended = job.ending() == null
                ? new JobFollower(access, job).followUntilInterrupted()
                : access.jobs().awaitArchive(job);
        return outputs.deliver(access, ended, output);
    }
}
