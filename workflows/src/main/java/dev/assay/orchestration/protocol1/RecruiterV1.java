package dev.assay.orchestration.protocol1;

import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Offer;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.JobSpec;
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
final class RecruiterV1 {
    private static final int MOST_OPEN_OFFERS = 8;
    private static final int SPARE_OFFERS = 2;

    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);

    private final JobKey key;
    private final JobSpec job;
    private final JournalV1 journal;
    private final HostPoolV1 pool;
    private final IntakeV1 intake;
    private final List<Promise<Void>> postings = new ArrayList<>();
    private CancellationScope scope = Workflow.newCancellationScope(this::post);
    private int open;

    RecruiterV1(JobKey key, JobSpec job, JournalV1 journal, HostPoolV1 pool, IntakeV1 intake) {
        this.key = key;
        this.job = job;
        this.journal = journal;
        this.pool = pool;
        this.intake = intake;
    }

    /** Posts the offers, for the first time or after {@link #stop}. */
    void start() {
        scope = Workflow.newCancellationScope(this::post);
        scope.run();
    }

    /** Withdraws the offers. It waits for that, or a host that has just been released could take a stale one. */
    void stop() {
        scope.cancel();
        Promise.allOf(postings).get();
        postings.clear();
        open = 0;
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
        Duration pause = FIRST_PAUSE;
        while (true) {
            Workflow.await(() -> mayOffer(named));
            open++;
            Lease lease = new Lease(key, journal.nextAttempt(), intake.modelBytes());
            Optional<HostIdentity> host = offer(lease, named);
            boolean isNew = host.filter(found -> !pool.holds(found.name())).isPresent();
            boolean joined = host.isPresent() && intake.admit(host.get(), lease);
            open--;
            if (joined && isNew) {
                pause = FIRST_PAUSE;
            } else {
                // Offers that bring no new host would otherwise go round as fast as a host can answer them.
                Workflow.sleep(pause);
                pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
            }
        }
    }

    private boolean mayOffer(@Nullable HostName named) {
        if (pool.payroll().missing() > 0
                || pool.size() + open >= job.hosts().max()
                || (named != null && pool.holds(named))) {
            return false;
        }
        return intake.isShort() || (!HistoryBudgetV1.OFFERS.isSpent() && (named != null || open < SPARE_OFFERS));
    }

    private Optional<HostIdentity> offer(Lease lease, @Nullable HostName named) {
        return OffersV1.post(new Offer(lease, job.executor(), job.hosts().device(), job.creditsPerTflop()), named);
    }
}
