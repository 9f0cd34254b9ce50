package dev.assay.cli.command;

import dev.assay.audit.text.Shell;
import dev.assay.cli.cluster.Access;
import dev.assay.cli.job.Jobs;
import dev.assay.cli.terminal.Console;
import dev.assay.cli.terminal.Output;
import dev.assay.workflow.archive.JobEntry;
import picocli.CommandLine.Command;

/** {@code assay stop}. */
@Command(
        name = "stop",
        description = "End a job after the round under way, and keep the model.",
        footer = "assay stop digits-1")
public final class StopCommand extends JobCommand {
    @Override
    int call(Access access, JobEntry job, Output output) {
        if (Jobs.stop(access, job)) {
            Console.say("The job ends after this round. 'assay result "
                    + Shell.word(job.job().id()) + " --out DIR' waits for its model.");
        } else {
            sayEnded(job);
        }
        return show(access, Jobs.status(access, job), output);
    }
}
