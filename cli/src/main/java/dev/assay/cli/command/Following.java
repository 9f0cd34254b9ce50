package dev.assay.cli.command;

import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.option.OutOption;
import dev.assay.cli.option.Output;
import dev.assay.cli.option.TrackingOption;
import dev.assay.cli.terminal.JobFollower;
import dev.assay.cli.terminal.SweepFollower;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.SweepHandle;
import dev.assay.client.tracking.Tracking;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.sweep.SweepResult;
import java.io.IOException;

/** How a command follows a job or a sweep to its end, and what it then writes and shows. */
record Following(CommandConnection cluster, OutOption out, TrackingOption trackers, Output output) {
    /** Returns the exit status. Without {@code quietly}, a job that has ended already has its rounds shown too. */
    int job(JobHandle job, boolean quietly) throws IOException {
        try (Tracking tracking = trackers.start(cluster)) {
            ArchivedJob ended = quietly && job.isArchived()
                    ? job.archive()
                    : new JobFollower(job, tracking::show).followUntilInterrupted(cluster);
            tracking.end(ended);
            return out.deliver(cluster, ended, output);
        }
    }

    /** Returns the exit status. */
    int sweep(SweepHandle sweep) throws IOException {
        try (Tracking tracking = trackers.start(cluster)) {
            cluster.needHosts();
            SweepResult result =
                    cluster.keepingOnInterrupt(SweepFollower.goesOn(sweep), new SweepFollower(sweep, tracking)::follow);
            return out.deliver(cluster, result, output);
        }
    }
}
