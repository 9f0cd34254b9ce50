package dev.assay.cli.command;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.audit.text.Shell;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.ProgressView;
import dev.assay.client.console.Console;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.Jobs;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.time.Duration;

/** Shows a job's progress until it has ended and is archived, through any outage of the cluster. */
public final class JobFollower {
    // Each look costs the coordinator and the server time that a small machine would rather train in.
    private static final Duration REFRESH = Duration.ofSeconds(Console.isWatched() ? 1 : 3);

    private final CommandConnection access;
    private final JobEntry entry;
    private final ProgressView view = new ProgressView();
    private boolean ended;

    public JobFollower(CommandConnection access, JobEntry entry) {
        this.access = access;
        this.entry = entry;
    }

    public ArchivedJob follow() {
        if (entry.ending() == null) {
            Thread progress = new Thread(this::showProgress, "progress");
            progress.setDaemon(true);
            progress.start();
        }
        ArchivedJob archived = Jobs.awaitEnd(access.jobs(), entry);
        synchronized (this) {
            view.show(archived.result());
            ended = true;
        }
        return archived;
    }

    /** Follows a job that outlives this command, and says so on Ctrl-C. */
    public ArchivedJob followUntilInterrupted() throws IOException {
        String id = Shell.word(entry.job().id());
        if (entry.ending() == null) {
            access.needHosts();
        }
        return access.keepingOnInterrupt(
                "The job goes on. To follow it: assay watch " + id + "\nTo end it: assay cancel " + id, this::follow);
    }

    private void showProgress() {
        boolean answering = true;
        while (true) {
            Uninterruptibles.sleepUninterruptibly(REFRESH);
            JobStatus status = new JobHandle(access, entry).statusIfAnswered().orElse(null);
            synchronized (this) {
                if (ended) {
                    return;
                }
                if (status != null) {
                    view.show(status);
                } else if (answering) {
                    Console.say(
                            "The cluster does not answer. The job goes on when it is back: 'assay up' restarts what died.");
                }
                answering = status != null;
            }
        }
    }
}
