package dev.assay.orchestration.pool;

import dev.assay.orchestration.activity.OfferActivities;
import dev.assay.workflow.host.Acceptance;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Offer;
import dev.assay.workflow.ledger.Price;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.pool.HeldHost;
import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.Priority;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Posts one offer, and waits for the host that takes it. */
final class Offers {
    // A host that declines can ask for any retry delay, so an offer is posted afresh now and then.
    private static final Duration LIFETIME = Duration.ofMinutes(2);

    private Offers() {}

    /** Empty if nobody came, or the answer was malformed or forged. An offer to a named host goes on its own queue. */
    static Optional<HostIdentity> post(Offer offer, @Nullable HostName named) {
        OfferActivities offers = Workflow.newActivityStub(
                OfferActivities.class,
                ActivityOptions.newBuilder()
                        .setTaskQueue(named == null ? Queues.offers(offer.executor()) : named.queue())
                        .setSummary(
                                "offer " + offer.lease().number() + ", to " + (named == null ? "any idle host" : named))
                        .setPriority(Priority.newBuilder()
                                .setPriorityKey(Price.priority(offer.creditsPerTflop()))
                                .build())
                        .setScheduleToCloseTimeout(LIFETIME)
                        .setStartToCloseTimeout(Duration.ofSeconds(5))
                        // A host that took the offer at the last moment has to be known, to be released.
                        .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setInitialInterval(Duration.ofMillis(100))
                                .setMaximumInterval(Duration.ofSeconds(2))
                                .build())
                        .build());
        try {
            Acceptance acceptance = offers.takeOffer(offer);
            acceptance.verify(offer.lease());
            return Optional.of(acceptance.host())
                    .filter(host -> named == null || host.name().equals(named));
        } catch (RuntimeException e) {
            CancellationScope.throwCanceled();
            return Optional.empty();
        }
    }

    /** Nothing waits for the answer. A host that does not hear it lets its lease lapse. */
    static void renew(HeldHost host) {
        OfferActivities offers = Workflow.newActivityStub(
                OfferActivities.class,
                ActivityOptions.newBuilder()
                        .setTaskQueue(host.name().queue())
                        .setSummary(host.name().value())
                        .setScheduleToCloseTimeout(Lease.IDLE_LIMIT)
                        .setCancellationType(ActivityCancellationType.ABANDON)
                        .setRetryOptions(
                                RetryOptions.newBuilder().setMaximumAttempts(1).build())
                        .build());
        Promise<Void> unused = Async.procedure(offers::keepLease, new OfferActivities.Renewal(host.lease()))
                .exceptionally(failure -> null);
    }
}
