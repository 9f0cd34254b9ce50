package dev.assay.cli.job;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.cli.cluster.Access;
import dev.assay.cli.terminal.CommandException;
import dev.assay.cli.terminal.Console;
import dev.assay.cli.terminal.ProgressView;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import io.temporal.client.WorkflowException;
import java.io.IOException;
import java.time.Duration;

/** Shows a job's progress until it has ended and is archived, through any outage of the cluster. */
public final class Follower {
    // Each look costs the coordinator and the server time that a small machine would rather train in.
    private static final Duration REFRESH = Duration.ofSeconds(Console.isWatched() ? 1 : 3);

    private final Access access;
    private final JobEntry entry;
    private final ProgressView view = new ProgressView();
    private boolean ended;

    public Follower(Access access, JobEntry entry) {
        this.access = access;
        this.entry = entry;
    }

    public ArchivedJob follow() throws IOException {
        if (entry.ending() == null) {
            access.needHosts();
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
        Thread farewell = new Thread(() -> {
            String id = Text.harmless(entry.job().id());
            Console.say("Job " + id + " goes on. 'assay watch " + id + "' follows it, and 'assay cancel " + id
                    + "' ends it.");
            try {
                access.keepCluster();
            } catch (IOException e) {
                Console.say("assay: " + CommandException.describe(e));
            }
        });
        Runtime.getRuntime().addShutdownHook(farewell);
        try {
            return follow();
        } finally {
            Runtime.getRuntime().removeShutdownHook(farewell);
        }
    }

    private void showProgress() {
        boolean answering = true;
        while (true) {
            Uninterruptibles.sleepUninterruptibly(REFRESH);
            JobStatus status;
            try {
                status = Jobs.status(access, entry);
            } catch (WorkflowException e) {
                status = null;
            }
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
