package dev.assay.cli.command;

import dev.assay.audit.text.Shell;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.client.home.Home;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.Jobs;
import dev.assay.client.packing.CheckedJob;
import dev.assay.workflow.archive.JobEntry;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay run}. */
@Command(
        name = "run",
        description = {"Pack the data, start a job and follow it.", "With no cluster up, it starts one for this job."},
        footer = {
            "assay run examples/digits/job.yaml --out out",
            "assay run job.yaml --data more.csv --id second-try --detach"
        })
public final class RunCommand implements Callable<Integer> {
    @Mixin
    private JobOptions job = new JobOptions();

    @Option(names = "--id", paramLabel = "ID", description = "Default: the job's name, with a number.")
    private @Nullable String id;

    @Option(names = "--detach", description = "Return as soon as the job has started.")
    private boolean detach;

    @Mixin
    private Outputs outputs = new Outputs();

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() throws IOException {
        if (id != null) {
            Jobs.requireValidId(id);
        }
        Home home = Home.fromEnvironment();
        try (CheckedJob checked = job.check(home)) {
            outputs.requireWritable();
            int hosts =
                    Math.max(ClusterShape.DEFAULT_HOSTS, checked.spec().hosts().min());
            try (CommandConnection access = CommandConnection.starting(hosts)) {
                JobEntry entry = JobHandle.start(access, checked, id).entry();
                Console.say("Started job " + entry.job().id());
                return detach
                        ? leave(access, entry)
                        : outputs.deliver(access, new JobFollower(access, entry).followUntilInterrupted(), output);
            }
        }
    }

    private int leave(CommandConnection access, JobEntry entry) throws IOException {
        access.needHosts();
        access.keepCluster();
        if (outputs.isWanted()) {
            Console.say("A detached run writes no files. 'assay result "
                    + Shell.word(entry.job().id()) + " --out DIR' waits for them.");
        }
        output.show(
                new JobHandle(access, entry).status(),
                () -> Console.print(entry.job().id()));
        return 0;
    }
}
