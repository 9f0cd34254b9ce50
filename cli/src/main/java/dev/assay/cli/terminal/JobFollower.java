package dev.assay.cli.terminal;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.audit.text.ProgressText;
import dev.assay.audit.text.Shell;
import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.client.console.Console;
import dev.assay.client.job.JobHandle;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.status.Effort;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Shows a job's progress until it has ended and is archived, through any outage of the cluster. */
public final class JobFollower {
    // Each look costs the coordinator and the server time that a small machine would rather train in.
    private static final Duration REFRESH = Duration.ofSeconds(Console.isWatched() ? 1 : 3);

    // A job with idle hosts passes through this state too quickly for it to be worth a line.
    private static final int POLLS_BEFORE_WAITING_IS_SAID = 2;

    private static final double SECONDS_OF_A_SLOW_ROUND = 10;

    private final JobHandle job;
    private final Consumer<JobStatus> listener;
    private final Set<String> reasonsSaid = new HashSet<>();
    private int notesSeen;
    private int roundsSeen;
    private int pollsWaiting;
    private boolean estimated;
    private String lackingSaid = "";
    private boolean ended;

    public JobFollower(JobHandle job) {
        this(job, status -> {});
    }

    /** The listener gets each status that is shown. */
    public JobFollower(JobHandle job, Consumer<JobStatus> listener) {
        this.job = job;
        this.listener = listener;
    }

    public ArchivedJob follow() {
        if (!job.isArchived()) {
            // On a thread of its own, so that a slow look does not hold up the result.
            Thread progress = new Thread(this::showProgress, "progress");
            progress.setDaemon(true);
            progress.start();
        }
        ArchivedJob archived = job.awaitEnd();
        synchronized (this) {
            show(archived.result());
            ended = true;
        }
        return archived;
    }

    /** Follows a job that outlives this command, and says so on Ctrl-C. */
    public ArchivedJob followUntilInterrupted(CommandConnection cluster) throws IOException {
        if (!job.isArchived()) {
            cluster.needHosts();
        }
        return cluster.keepingOnInterrupt(goesOn(job), this::follow);
    }

    /** What Ctrl-C says of a job that has been started. */
    public static String goesOn(JobHandle job) {
        String id = Shell.word(job.id());
        return "The job goes on. To follow it: assay watch " + id + "\nTo end it: assay cancel " + id;
    }

    private void showProgress() {
        boolean answering = true;
        while (true) {
            Uninterruptibles.sleepUninterruptibly(REFRESH);
            JobStatus status = job.statusIfAnswered().orElse(null);
            synchronized (this) {
                if (ended) {
                    return;
                }
                if (status != null) {
                    show(status);
                } else if (answering) {
                    Console.say(
                            "The cluster does not answer. The job goes on when it is back: 'assay up' restarts what died.");
                }
                answering = status != null;
            }
        }
    }

    /** Says each thing once, however many statuses tell of it. */
    private void show(JobStatus status) {
        listener.accept(status);
        Effort estimate = status.estimate();
        if (estimate != null && !estimated) {
            estimated = true;
            Console.say("estimate: " + StatusText.effort(estimate));
        }
        for (JobStatus.Note note : status.notes()) {
            if (note.number() > notesSeen) {
                notesSeen = note.number();
                Console.say(StatusText.indented(note.text(), "  "));
            }
        }
        for (int round = roundsSeen + 1; round <= status.round(); round++) {
            Console.say(ProgressText.round(status, round));
        }
        roundsSeen = status.round();

        pollsWaiting = status.state().isWaiting() ? pollsWaiting + 1 : 0;
        String lacking = status.state() == JobState.AWAITING_FUNDS ? ProgressText.activity(status) : "";
        if (!lacking.isEmpty() && !lacking.equals(lackingSaid)) {
            Console.say(lacking);
        }
        lackingSaid = lacking;
        List<String> reasons =
                ProgressText.reasons(status).stream().filter(reasonsSaid::add).toList();
        boolean saysWhy =
                status.waiting() != null && (!reasons.isEmpty() || reasonsSaid.add(ProgressText.activity(status)));
        if (saysWhy
                || (pollsWaiting == POLLS_BEFORE_WAITING_IS_SAID && lacking.isEmpty() && status.waiting() == null)) {
            reasonsSaid.add(ProgressText.activity(status));
            Console.say(ProgressText.activity(status));
            reasons.forEach(reason -> Console.say("  " + StatusText.indented(reason, "    ")));
        }
        if (Console.isWatched()) {
            // A short round is over before its steps could be read.
            boolean slow = status.estimate() != null
                    && status.estimate().seconds() > SECONDS_OF_A_SLOW_ROUND * status.plannedRounds();
            Optional<String> word =
                    job.hostsWords(status, slow ? 1 : 0).stream().findFirst();
            Console.flash(status.state().ended() ? "" : word.orElseGet(() -> ProgressText.live(status)));
        }
    }
}
