package dev.assay.workflow.pool;

import dev.assay.workflow.host.Acceptance;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Offer;
import dev.assay.workflow.host.OfferActivities;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Journal;
import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps offers out for as long as the job could use another host, and hands each host that answers to the intake. */
public final class Recruiter {
    private static final int MOST_OPEN_OFFERS = 8;
    private static final int OPEN_OFFERS_WHILE_TRAINING = 2;

    // A host that declines can ask for any retry delay, so an offer is posted afresh now and then.
    private static final Duration OFFER_LIFETIME = Duration.ofMinutes(2);

    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE_WITHOUT_HOSTS = Duration.ofSeconds(8);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);

    private final JobKey key;
    private final JobSpec job;
    private final Journal journal;
    private final HostPool pool;
    private final Intake intake;
    private final List<Promise<Void>> postings = new ArrayList<>();
    private final CancellationScope scope = Workflow.newCancellationScope(this::post);
    private int open;
    private Duration pause = FIRST_PAUSE;
    private int pausing;

    public Recruiter(JobKey key, JobSpec job, Journal journal, HostPool pool, Intake intake) {
        this.key = key;
        this.job = job;
        this.journal = journal;
        this.pool = pool;
        this.intake = intake;
    }

    public void start() {
        scope.run();
    }

    /** Withdraws the offers. It waits for that, or a host that has just been released could take a stale one. */
    public void stop() {
        scope.cancel();
        Promise.allOf(postings).get();
    }

    private void post() {
        if (job.hosts().only().isEmpty()) {
            for (int i = 0; i < Math.min(MOST_OPEN_OFFERS, job.hosts().max()); i++) {
                postings.add(Async.procedure(() -> recruit(null)).exceptionally(cancelled -> null));
            }
        }
        for (HostName named : job.hosts().only()) {
            postings.add(Async.procedure(() -> recruit(named)).exceptionally(cancelled -> null));
        }
    }

    private void recruit(@Nullable HostName named) {

        while (true) {
            Workflow.await(() -> pool.size() + open < job.hosts().max()
                    && (named == null ? isShort() || open + pausing < OPEN_OFFERS_WHILE_TRAINING : !pool.holds(named)));
            open++;
            Lease lease = new Lease(key, journal.nextAttempt());
            long posted = Workflow.currentTimeMillis();
            Optional<HostIdentity> host = offer(lease, named);
            boolean lapsed = host.isEmpty() && Workflow.currentTimeMillis() - posted >= OFFER_LIFETIME.toMillis();
            boolean joined = host.isPresent() && intake.admit(host.get(), lease);
            open--;
            if (joined) {
                pause = FIRST_PAUSE;
            } else if (lapsed) {
                // Where the job names more hosts than it takes, this gives another name its turn.
                Workflow.sleep(FIRST_PAUSE);
            } else {
                pauseAfterWaste();
            }
        }
    }

    /** Wasted offers would otherwise fill the history as fast as a host can answer them. */
    private void pauseAfterWaste() {
        Duration wanted = pause;
        pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
        pausing++;
        Workflow.sleep(Collections.min(List.of(wanted, LONGEST_PAUSE_WITHOUT_HOSTS)));
        if (wanted.compareTo(LONGEST_PAUSE_WITHOUT_HOSTS) > 0) {
            Workflow.await(wanted, this::isShort);
        }
        pausing--;
    }

    private boolean isShort() {
        return pool.size() < job.hosts().min();
    }

    private Optional<HostIdentity> offer(Lease lease, @Nullable HostName named) {
        OfferActivities offers = Workflow.newActivityStub(
                OfferActivities.class,
                ActivityOptions.newBuilder()
                        .setTaskQueue(named == null ? Queues.offers(job.executor()) : named.queue())
                        .setScheduleToCloseTimeout(OFFER_LIFETIME)
                        .setStartToCloseTimeout(Duration.ofSeconds(5))
                        // A host that took the offer at the last moment has to be known, to be released.
                        .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setInitialInterval(Duration.ofMillis(100))
                                .setMaximumInterval(Duration.ofSeconds(2))
                                .build())
                        .build());
        try {
            Acceptance acceptance = offers.takeOffer(
                    new Offer(lease, job.executor(), job.hosts().device()));
            acceptance.verify(lease);
            return Optional.of(acceptance.host())
                    .filter(host -> named == null || host.name().equals(named));
        } catch (RuntimeException e) {
            // Nobody came, or the answer was malformed or forged.
            CancellationScope.throwCanceled();
            return Optional.empty();
        }
    }
}
