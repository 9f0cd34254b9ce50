package dev.assay.orchestration.pool;

import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Offer;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.Journal;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps offers out for as long as a job or a request could use another host, and checks the record of each who comes. */
public final class Recruiter {
    private static final int MOST_OPEN_OFFERS = 8;
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);

    private final Employer employer;
    private final int mostHosts;
    private final List<HostName> only;
    private final Journal journal;
    private final HeldHosts held;
    private final Set<HostName> joining = new HashSet<>();
    private final List<Promise<Void>> postings = new ArrayList<>();
    private CancellationScope scope = Workflow.newCancellationScope(this::post);
    private int open;
    private int admitting;

    /** The work that hosts are recruited for. */
    public interface Employer {
        Offer offer(int leaseNumber);

        /** Whether another offer should go out beside so many open ones, if there is room for its host. */
        boolean wantsOffer(int open, boolean named);

        /** Between offers that bring no host. Each adds to the history. */
        Duration longestPause();

        /** What speaks against a host, by what it has done here. */
        Optional<Objection> objection(HostName host);

        /** Has the host calibrate, and then holds it or lets it go. */
        void calibrate(HostIdentity host, Lease lease, boolean trusted);
    }

    /** An empty {@code only} admits any name. */
    public Recruiter(Employer employer, int mostHosts, List<HostName> only, Journal journal, HeldHosts held) {
        this.employer = employer;
        this.mostHosts = mostHosts;
        this.only = only;
        this.journal = journal;
        this.held = held;
    }

    /** Posts the offers, for the first time or after {@link #stop}. */
    public void start() {
        scope = Workflow.newCancellationScope(this::post);
        scope.run();
    }

    /** Withdraws the offers. It waits for that, or a host that has just been released could take a stale one. */
    public void stop() {
        scope.cancel();
        Promise.allOf(postings).get();
        postings.clear();
        open = 0;
    }

    /** Whether some host has taken an offer, and is neither held nor turned away yet. */
    public boolean isAdmitting() {
        return admitting > 0;
    }

    private void post() {
        if (only.isEmpty()) {
            for (int i = 0; i < Math.min(MOST_OPEN_OFFERS, mostHosts); i++) {
                postings.add(Async.procedure(() -> recruit(null)).exceptionally(cancelled -> null));
            }
        }
        for (HostName named : only) {
            postings.add(Async.procedure(() -> recruit(named)).exceptionally(cancelled -> null));
        }
    }

    private void recruit(@Nullable HostName named) {
        Duration pause = FIRST_PAUSE;
        while (true) {
            Workflow.await(() -> held.size() + open < mostHosts
                    && (named == null || !held.holds(named))
                    && employer.wantsOffer(open, named != null));
            open++;
            Offer offer = employer.offer(journal.nextAttempt());
            Optional<HostIdentity> taker = Offers.post(offer, named);
            Optional<HostName> newcomer = taker.map(HostIdentity::name).filter(name -> !held.holds(name));
            taker.ifPresent(host -> admit(host, offer.lease()));
            open--;
            if (newcomer.filter(held::holds).isPresent()) {
                pause = FIRST_PAUSE;
            } else {
                // Offers that bring no new host would otherwise go round as fast as a host can answer them.
                Workflow.sleep(pause);
                pause = Collections.min(List.of(pause.multipliedBy(2), employer.longestPause()));
            }
        }
    }

    private void admit(HostIdentity host, Lease lease) {
        admitting++;
        try {
            CancellationScope.throwCanceled();
            OwnerActivities.Admission admission =
                    Stubs.owner(host.name().value()).admit(host);
            if (admission.genuine()) {
                joinOnce(host, lease, admission);
            } else {
                // No release: it would reach the real bearer of the name.
                journal.note(new Event.Impostor(host.name(), String.valueOf(admission.refusal())));
            }
        } catch (CanceledFailure | ActivityFailure e) {
            held.release(host.name(), lease, "the offer was withdrawn", false);
            CancellationScope.throwCanceled();
        } finally {
            admitting--;
        }
    }

    private void joinOnce(HostIdentity host, Lease lease, OwnerActivities.Admission admission) {
        if (!joining.add(host.name())) {
            return;
        }
        try {
            Optional.ofNullable(admission.refusal())
                    .map(Objection::byRecord)
                    .or(() -> employer.objection(host.name()))
                    .ifPresentOrElse(
                            objection -> held.refuse(host.name(), lease, objection),
                            () -> employer.calibrate(host, lease, admission.trusted()));
        } finally {
            joining.remove(host.name());
        }
    }
}
