package dev.assay.cli.command;

import dev.assay.audit.text.ClassNames;
import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.Access;
import dev.assay.cli.cluster.Home;
import dev.assay.cli.terminal.Console;
import dev.assay.cli.terminal.Output;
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
    abstract int call(Access access, JobEntry job, Output output) throws IOException;

    @Override
    public final Integer call() throws IOException {
        try (Access access = Access.existing(Home.fromEnvironment())) {
            return call(access, access.job(id), output);
        }
    }

    static int show(Access access, JobStatus status, Output output) {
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
