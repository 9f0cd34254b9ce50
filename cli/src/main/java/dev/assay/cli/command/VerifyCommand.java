package dev.assay.cli.command;

import dev.assay.audit.VerifyResult;
import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.option.Output;
import dev.assay.cli.terminal.JobFollower;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.Verifying;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.Assurance;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Buys certainty for one model. */
@Command(
        name = "verify",
        description = {
            "Have other hosts repeat all of an ended job.",
            "If a round was false, its host is convicted and the job is repaired. Run it again to follow it after Ctrl-C."
        },
        footer = {"assay verify digits-1", "assay verify digits-1 --json"})
public final class VerifyCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ID", description = "The id of a job that has completed or was stopped.")
    private String id = "";

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            JobHandle job = JobHandle.find(cluster, id);
            JobStatus first = job.status();
            JobHandle again = new Verifying(cluster, first).startOrFind(job);
            Console.say("Job " + Text.harmless(again.id()) + " repeats it.");
            JobStatus second = (again.isArchived()
                            ? again.archive()
                            : new JobFollower(again).followUntilInterrupted(cluster))
                    .result();
            if (second.state() != JobState.COMPLETED) {
                throw ClientException.failed(
                        "job " + Text.harmless(second.id()) + " is " + second.state() + ", so there is no verdict"
                                + (second.error() == null ? "." : ": " + StatusText.indented(second.error(), "  ")));
            }
            VerifyResult result = VerifyResult.of(first, second);
            output.show(
                    result,
                    () -> Stream.concat(
                                    Stream.of(Text.harmless(id) + ": weights " + result.weightsSha256()),
                                    result.lines().stream())
                            .toList());
            return result.assurance() == Assurance.FULL ? 0 : ClientException.FAILED;
        }
    }
}
