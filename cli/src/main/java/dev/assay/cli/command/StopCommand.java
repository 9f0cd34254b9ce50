package dev.assay.cli.command;

import dev.assay.audit.text.Shell;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.client.job.JobHandle;
import dev.assay.workflow.archive.JobEntry;
import picocli.CommandLine.Command;

/** {@code assay stop}. */
@Command(
        name = "stop",
        description = "End a job after the round under way, and keep the model.",
        footer = "assay stop digits-1")
public final class StopCommand extends JobCommand {
    @Override
    int call(CommandConnection access, JobEntry job, Output output) {
        if (new JobHandle(access, job).stop()) {
            Console.say("The job ends after this round. 'assay result "
                    + Shell.word(job.job().id()) + " --out DIR' waits for its model.");
        } else {
            sayEnded(job);
        }
        return show(access, new JobHandle(access, job).status(), output);
    }
}
