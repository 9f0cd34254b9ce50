package dev.assay.orchestration.activity;

import dev.assay.workflow.host.Acceptance;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Leased;
import dev.assay.workflow.host.Offer;
import io.temporal.activity.ActivityInterface;

/** Served by an idle host, on the shared offer queues and on its own queue. */
@ActivityInterface
public interface OfferActivities {
    /** Holds the slot for the job. A host declines by failing, and the engine then passes the offer on. */
    Acceptance takeOffer(Offer offer);

    /** Keeps a lease from lapsing while its job waits for more hosts. */
    void keepLease(Renewal renewal);

    record Renewal(Lease lease) implements Leased {}
}
