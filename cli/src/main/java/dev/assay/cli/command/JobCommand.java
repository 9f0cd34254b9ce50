package dev.assay.cli.command;

import dev.assay.audit.text.ClassNames;
import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.client.job.JobHandle;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command about one job that exists. */
abstract class JobCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ID", description = "The job's id.")
    private String id = "";

    @Mixin
    private Output output = new Output();

    /** Returns the exit status. */
    abstract int call(CommandConnection access, JobEntry job, Output output) throws IOException;

    @Override
    public final Integer call() throws IOException {
        try (CommandConnection access = CommandConnection.existing()) {
            return call(access, JobHandle.find(access, id).entry(), output);
        }
    }

    static int show(CommandConnection access, JobStatus status, Output output) {
        output.show(
                status,
                () -> StatusText.summary(status, ClassNames.of(status, access.vault()))
                        .forEach(Console::print));
        return 0;
    }

    static void sayEnded(JobEntry job) {
        Console.say("Job " + Text.harmless(job.job().id()) + " has already ended.");
    }
}
