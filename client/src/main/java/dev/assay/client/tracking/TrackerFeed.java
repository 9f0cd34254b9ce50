package dev.assay.client.tracking;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.audit.text.Shell;
import dev.assay.client.console.Console;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Sends statuses to one tracker on a thread of its own, so that the tracker can hold nothing up. */
final class TrackerFeed {
    // For the first word of a tracker that may be down.
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final Tracker tracker;
    private final Map<JobKey, Sent> sent = new HashMap<>();
    private final Map<JobKey, Runnable> due = new ConcurrentHashMap<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            new ThreadFactoryBuilder().setNameFormat("tracker").setDaemon(true).build());
    private final Set<JobKey> unfinished = ConcurrentHashMap.newKeySet();
    private volatile Future<?> last = CompletableFuture.completedFuture(null);

    private volatile String trouble = "it does not answer";

    private record Sent(Tracker.Run run, List<RoundStatus> rounds) {}

    TrackerFeed(Tracker tracker) {
        this.tracker = tracker;
    }

    /** A status takes the place of the job's last one if that is still waiting. The outputs come with the job's end. */
    void offer(JobStatus job, Tracker.@Nullable Outputs outputs) {
        if (outputs != null) {
            unfinished.add(job.key());
        }
        due.put(job.key(), () -> send(job, outputs));
        last = thread.submit(() -> Optional.ofNullable(due.remove(job.key())).ifPresent(Runnable::run));
    }

    boolean isIdle() {
        return last.isDone();
    }

    /** Waits for as long as the tracker answers, and says what it has not been sent. */
    void close() {
        thread.shutdown();
        while (!Uninterruptibles.awaitTerminationUninterruptibly(thread, GRACE) && tracker.answers()) {
            // Each call has a timeout of its own.
        }
        thread.shutdownNow();
        unfinished.stream()
                .findFirst()
                .ifPresent(job -> Console.say("note: " + tracker.name() + " has not got all of "
                        + Text.harmless(job.id())
                        + (unfinished.size() > 1 ? " and " + (unfinished.size() - 1) + " more" : "") + ": " + trouble
                        + ". 'assay result " + Shell.word(job.id()) + "' sends it again."));
    }

    private void send(JobStatus job, Tracker.@Nullable Outputs outputs) {
        try {
            Sent before = sent.containsKey(job.key()) ? sent.get(job.key()) : new Sent(tracker.open(job), List.of());
            sent.put(job.key(), before);

            // After a rollback, the rounds that were trained again are sent again.
            int same = 0;
            while (same < Math.min(before.rounds.size(), job.round())
                    && before.rounds
                            .get(same)
                            .weightsSha256()
                            .equals(job.rounds().get(same).weightsSha256())) {
                same++;
            }
            List<Figure> fresh = new ArrayList<>(Figure.of(job, job.rounds().subList(same, job.round())));
            fresh.removeIf(figure -> before.rounds.isEmpty() && figure.step() <= before.run.knownStep());
            before.run.add(fresh);
            sent.put(job.key(), new Sent(before.run, job.rounds()));
            if (outputs != null) {
                before.run.add(Figure.ofModel(job));
                before.run.end(job, outputs);
                unfinished.remove(job.key());
            }
        } catch (IOException | RuntimeException e) {

            trouble = Text.harmless(e.getMessage() == null ? "it cannot be reached" : e.getMessage());
        }
    }
}
