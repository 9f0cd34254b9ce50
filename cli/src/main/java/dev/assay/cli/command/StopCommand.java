package dev.assay.cli.command;

import dev.assay.cli.cluster.Access;
import dev.assay.cli.job.Jobs;
import dev.assay.cli.terminal.Console;
import dev.assay.cli.terminal.Output;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.Text;
import picocli.CommandLine.Command;

/** {@code assay stop}. */
@Command(name = "stop", description = "End a job after the round under way, and keep the model.")
public final class StopCommand extends JobCommand {
    @Override
    int call(Access access, JobEntry job, Output output) {
        if (tell(job, Jobs.workflow(access, job)::stop)) {
            Console.say("The job ends after this round. 'assay result "
                    + Text.harmless(job.job().id()) + " --out DIR' waits for its model.");
        }
        return show(access, Jobs.status(access, job), output);
    }
}
